#include "transforms/fftw.h"
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { FORWARD = -1, MEASURE = 0 };

#define MANY int, const int *, int, void *, const int *, int, int, void *, const int *, int, int
typedef void *complex_planner(MANY, int, unsigned);
typedef void *real_planner(MANY, unsigned);

static void find(void *library, bool is_single, const char *name, void *function)
{
    char whole[40];
    (void)snprintf(whole, sizeof whole, "%s_%s", is_single ? "fftwf" : "fftw", name);
    void *address = dlsym(library, whole);
    memcpy(function, (const void *)&address, sizeof address);
}

bool plan_fftw(const lw_array *x, const lw_array *y, fftw_job *job)
{
    const bool is_single = y->type == LW_C64;
    /* MKL has functions of the same names, which must not stand in for FFTW's own. */
    void *library = dlopen(is_single ? "libfftw3f.so.3" : "libfftw3.so.3", RTLD_NOW | RTLD_DEEPBIND);
    if (!library)
        return false;
    complex_planner *plan_complex;
    real_planner *plan_real;
    find(library, is_single, "plan_many_dft", (void *)&plan_complex);
    find(library, is_single, "plan_many_dft_r2c", (void *)&plan_real);
    find(library, is_single, "execute", (void *)&job->execute);
    find(library, is_single, "destroy_plan", (void *)&job->destroy);
    const int rows = (int)x->shape[0], length = (int)x->shape[1];
#define ARGUMENTS 1, &length, rows, x->data, NULL, 1, length, y->data, NULL, 1, (int)y->shape[1]
    job->plan =
        x->type == y->type ? plan_complex(ARGUMENTS, FORWARD, MEASURE) : plan_real(ARGUMENTS, MEASURE);
    return job->plan != NULL;
}

void run_fftw(void *job)
{
    const fftw_job *own = job;
    own->execute(own->plan);
}
