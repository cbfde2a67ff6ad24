/* The loops that the executor races: plain C, which the compiler vectorizes for this processor. */
#pragma once
#include <stddef.h>

/* Each takes its inputs and outputs in the order of its row in executor.c. */
typedef void compiled_loop(size_t n, void *const *arrays);

compiled_loop heat_stencil, chain_of_5, chain_of_12, chain_of_30, bodies_in_columns, bodies_in_rows;
compiled_loop filter_of_8, filter_of_16, filter_of_32, filter_of_64, filter_of_128, filter_of_256;
compiled_loop audio_gain, audio_rms, audio_peak;

void add_floats(size_t n, const float *restrict a, const float *restrict b, float *restrict y);
void exp_of_floats(size_t n, const float *restrict x, float *restrict y);
