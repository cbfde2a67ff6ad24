/* Draws inputs from an op's places, and judges the op on them. */
#pragma once
#include "accuracy/judge.h"
#include "accuracy/places.h"

/* The places of every op, and those of this one. */
places places_of(const subject *s);

/* The values at which something changes: zeros, limits, powers of two, NaNs, and their neighbours. */
size_t edge_count(lw_type type);
uint64_t edge_value(lw_type type, size_t index);

/* Fills in the inputs of BATCH trials. Most runs of neighbours share a place, so that they stay on one path
 * of the function; the others mix all places. */
void draw_trials(const subject *s, const places *p, uint64_t *random, trial trials[BATCH]);

/* At least `count` trials; the same ones each time. */
verdict judge_sample(const subject *s, const places *p, uint64_t count);

/* The bits of all inputs together. */
int input_bits(const subject *s);

/* For at most 24 input bits. */
verdict judge_every_input(const subject *s);

/* Compares every instruction set with the subject's on a sample. Returns one that differs, and its trial, or
 * null. */
const lw_isa *find_different_isa(const subject *s, const places *p, uint64_t count, trial *different);
