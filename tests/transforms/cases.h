/* Fourier transforms as stages and plans that are built by hand, in any layout, between guard pages. */
#pragma once
#include "cpu/arrays.h"
#include "stage/backend.h"

/* Rows along two kept axes. Offsets and strides are in elements; a real side has no second offset. */
typedef struct side {
    char *data;
    lw_memory memory;
    int64_t offsets[2], strides[3];
} side;

typedef struct transform {
    lw_type type;
    lw_transform_kind kind;
    int64_t shape[3]; /* the last is the length */
} transform;

int parts_of(const transform *t, bool is_output);
int64_t extent_of(const transform *t, bool is_output);
size_t dense_count(const transform *t, bool is_output);

/* Row after row, interleaved. */
side dense_side(const transform *t, bool is_output, const void *data);

/* Uniform in (-1, 1), as a dense input. free() it. */
void *random_input(const transform *t, uint64_t seed);

lw_stage transform_stage(lw_type type, lw_transform_kind kind, lw_stage_operand operands[4]);

/* A stage, compiled. It must not be moved. */
typedef struct transformer {
    lw_device *device;
    lw_stage_operand operands[4];
    lw_stage stage;
    const lw_stage_runner *runner;
    void *kernel;
    lw_submission submission;
    bool keeps_to_host; /* otherwise some cases are in the device's memory */
} transformer;

void open_transformer(transformer *self, lw_device *device, lw_type type, lw_transform_kind kind);
void close_transformer(transformer *self);
void close_all(transformer *subjects, size_t count); /* with their devices */
lw_status try_transform(transformer *self, const transform *t, const side *x, const side *y);

/* From a dense input to a dense output, to be freed. */
void *transform_dense(transformer *self, const transform *t, const void *x);

/* In random layouts, each subject must give the bits that the first gives for each row alone, and write
 * nothing else. Some cases have zeros, infinities and NaNs. */
void check_layouts(transformer *subjects, size_t count, const transform *t, uint64_t seed);

/* With at most about so many elements, and a length of any class. */
transform random_transform(lw_type type, lw_transform_kind kind, int64_t most, uint64_t seed);
