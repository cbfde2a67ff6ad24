/* FFTW with measured plans, if it is installed. It is loaded at run time, and nothing links to it. */
#pragma once
#include <lanewise/lanewise.h>
#include <stdbool.h>

typedef struct fftw_job {
    void *plan;
    void (*execute)(void *plan), (*destroy)(void *plan);
} fftw_job;

/* The forward transforms of the rows of a dense matrix, real or complex. Planning overwrites both arrays.
 * False if there is no FFTW. */
bool plan_fftw(const lw_array *x, const lw_array *y, fftw_job *job);

void run_fftw(void *job);
