/* Every op, cast, reduction and function of one type, grouped into programs: a driver compiles one program of
 * many ops far faster than many of one. */
#pragma once
#include "command.h"

enum { MAX_BATCH_RESULTS = 96, BATCH_INPUTS = 5 };

typedef struct batch_result {
    char name[8];
    char label[48];     /* such as "exp" or "cast to f16" */
    const char *inputs; /* the letters of those that it reads */
} batch_result;

/* The inputs a, b and c have the batch's type; k is an i32 exponent and m a bool. */
#define BATCH_INPUT_LETTERS "abckm"

typedef struct batch {
    lw_type type;
    bool reduces;    /* each row of a matrix */
    bool mixes;      /* any element of a matrix may reach any result; it reduces too */
    bool multiplies; /* matrices; it mixes too */
    char text[MAX_BATCH_RESULTS * 48];
    batch_result results[MAX_BATCH_RESULTS];
    int result_count;
} batch;

/* `only` is null, or the name of the one op or function to take; casts go by "cast", and products by
 * "matmul". Only the device's types appear. Returns false past the last batch. */
bool batch_at(int index, const char *only, const lw_device_info *device, batch *found);

/* Whether `only` may be this. */
bool is_batch_name(const char *name);

lw_type batch_input_type(const batch *b, char letter);
