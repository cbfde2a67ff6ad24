/* The results of full sweeps: records/<op>.txt has one line per float type. */
#pragma once
#include "accuracy/judge.h"
#include <stdio.h>

typedef struct record {
    verdict verdict; /* of its worst trial, only the inputs */
    uint64_t digest; /* results_digest at the time of the sweep */
} record;

/* A hash of the op's results on a fixed sample, which a change to the function all but surely changes. */
uint64_t results_digest(const subject *s);

bool read_record(const subject *s, record *out);

/* Keeps the lines of the other types. */
bool write_record(const subject *s, const verdict *v);

/* The table of docs/accuracy.md, in Markdown. */
void print_table(FILE *out);
