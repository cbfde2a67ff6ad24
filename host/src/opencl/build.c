#include "opencl/build.h"
#include "opencl/cache.h"
#include "opencl/isolation.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEPT_PROGRAMS = 256, MOST_KERNELS = 16, OPTIONS_SIZE = LW_LIBRARY_OPTIONS_SIZE + 64 };

typedef struct slot {
    lw_cache_key key;
    cl_program program; /* null while it is being built */
    uint64_t last_use;  /* 0 if the slot is empty */
    bool owes_binary;   /* to the disk cache */
} slot;

/* The lock is never held during a build: only threads that want the same program wait for one. */
typedef struct lw_cl_programs {
    pthread_mutex_t lock;
    pthread_cond_t build_ended;
    uint64_t clock;
    atomic_bool compiler_started;
    slot slots[KEPT_PROGRAMS];
} lw_cl_programs;

lw_cl_programs *lw_cl_programs_create(void)
{
    lw_cl_programs *programs = calloc(1, sizeof *programs);
    if (programs) {
        pthread_mutex_init(&programs->lock, NULL);
        pthread_cond_init(&programs->build_ended, NULL);
    }
    return programs;
}

void lw_cl_build_options(const lw_cl_device *device, char options[LW_LIBRARY_OPTIONS_SIZE])
{
    const lw_library_target target = {.native_width = device->tuning.width,
                                      .has_f64 = device->limits.has_f64,
                                      .has_f16 = device->limits.has_f16,
                                      .mends_fma = device->limits.has_doubtful_fma,
                                      .exact_divide = !device->tuning.soft_divide};
    lw_library_options(&target, options);
}

/* The unused macro keeps builds under other conditions apart, in the driver's own cache as well as ours. */
static void write_options(const lw_cl_device *device, char options[OPTIONS_SIZE])
{
    lw_cl_build_options(device, options);
    size_t used = strlen(options);
    (void)snprintf(options + used, OPTIONS_SIZE - used, " -DLW_CONDITIONS=0x%016" PRIx64,
                   device->conditions.compiler.low);
}

static lw_status fail_with_log(const lw_cl_device *device, cl_program program, cl_int code)
{
    lw_status status = lw_cl_check("clBuildProgram", code);
    size_t size = 0;
    lw_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log &&
        lw_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS)
        lw_set_error("%s on \"%s\" (%s):\n%s", lw_last_error(), device->identity.name,
                     device->identity.driver, log);
    free(log);
    return status;
}

static lw_status build_source(const lw_cl_device *device, const char *source, const char *options,
                              cl_program *result)
{
    cl_int code;
    cl_program program = lw_cl.CreateProgramWithSource(device->context, 1, &source, NULL, &code);
    LW_TRY(lw_cl_check("clCreateProgramWithSource", code));
    code = lw_cl.BuildProgram(program, 1, &device->id, options, NULL, NULL);
    if (code != CL_SUCCESS) {
        lw_status status = fail_with_log(device, program, code);
        lw_cl.ReleaseProgram(program);
        return status;
    }
    *result = program;
    return LW_OK;
}

static cl_program load_binary(const lw_cl_device *device, lw_cache_key key, const char *options)
{
    size_t size;
    unsigned char *binary = lw_cache_load(key, &size);
    if (!binary)
        return NULL;
    const unsigned char *binaries[] = {binary};
    cl_int code;
    cl_program program =
        lw_cl.CreateProgramWithBinary(device->context, 1, &device->id, &size, binaries, NULL, &code);
    if (code != CL_SUCCESS) {
        program = NULL;
    } else if (lw_cl.BuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        lw_cl.ReleaseProgram(program);
        program = NULL;
    }
    free(binary);
    return program;
}

/* Mali's binaries hold machine code only for kernels that have been created. */
static void create_kernels_once(cl_program program)
{
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count;
    if (lw_cl.CreateKernelsInProgram(program, MOST_KERNELS, kernels, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < count; i++)
            lw_cl.ReleaseKernel(kernels[i]);
}

/* A program has a binary for each device of its context. It is built for one, so the others are empty. */
static void save_binary(cl_program program, lw_cache_key key)
{
    enum { MOST_DEVICES = 64 };
    size_t sizes[MOST_DEVICES] = {0}, bytes = 0, ours = 0;
    create_kernels_once(program);
    if (lw_cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &bytes) != CL_SUCCESS)
        return;
    size_t count = bytes / sizeof *sizes, built = 0;
    for (size_t i = 0; i < count; i++)
        if (sizes[i] > 0) {
            ours = i;
            built++;
        }
    if (built != 1)
        return;
    unsigned char *binaries[MOST_DEVICES] = {0};
    binaries[ours] = malloc(sizes[ours]);
    if (binaries[ours] && lw_cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries,
                                               (void *)binaries, NULL) == CL_SUCCESS)
        lw_cache_store(key, binaries[ours], sizes[ours]);
    free(binaries[ours]);
}

static void save_if_allowed(const lw_cl_device *device, cl_program program, lw_cache_key key)
{
    if (lw_same_key(lw_cl_conditions_now().environment, device->conditions.environment) &&
        lw_cache_is_writable())
        save_binary(program, key);
}

/* PoCL generates a kernel's code again to give its binary, so there that waits until the device is closed. */
static bool defers_binaries(const lw_cl_device *device)
{
    return strstr(device->identity.driver, "Portable Computing Language");
}

void lw_cl_programs_destroy(lw_cl_device *device)
{
    lw_cl_programs *programs = device->programs;
    if (programs && !lw_cl_forked()) {
        lw_cl_isolation isolation;
        lw_cl_isolation_enter(&isolation, false);
        for (const slot *place = programs->slots; place < programs->slots + KEPT_PROGRAMS; place++) {
            if (place->owes_binary)
                save_if_allowed(device, place->program, place->key);
            if (place->program)
                lw_cl.ReleaseProgram(place->program);
        }
        lw_cl_isolation_leave(&isolation);
        pthread_cond_destroy(&programs->build_ended);
        pthread_mutex_destroy(&programs->lock);
    }
    free(programs);
}

/* A null key leaves the disk cache out. LLVM installs its signal handlers once, at the latest in its first
 * compilation. */
static lw_status load_or_build(lw_cl_device *device, const lw_cache_key *key, const char *source,
                               const char *options, cl_program *program, bool *owes_binary)
{
    lw_cl_conditions now = lw_cl_conditions_now();
    if (!lw_same_key(now.compiler, device->conditions.compiler))
        return lw_fail(LW_ERR_DEVICE,
                       "a variable that OpenCL compilers read has changed since \"%s\" took the self-test: "
                       "close the device, and open it again",
                       device->identity.name);
    lw_cl_isolation isolation;
    lw_cl_isolation_enter(&isolation, !atomic_load(&device->programs->compiler_started));
    lw_status status = LW_OK;
    *program = key ? load_binary(device, *key, options) : NULL;
    if (!*program) {
        status = build_source(device, source, options, program);
        bool may_save =
            status == LW_OK && key && lw_same_key(now.environment, device->conditions.environment);
        *owes_binary = may_save && defers_binaries(device);
        if (may_save && !*owes_binary)
            save_if_allowed(device, *program, *key);
        if (status == LW_OK)
            atomic_store(&device->programs->compiler_started, true);
    }
    lw_cl_isolation_leave(&isolation);
    return status;
}

static bool is_being_built(const slot *place) { return place->last_use && !place->program; }

/* The slot with this key, else the one to replace, else null. */
static slot *find_slot(lw_cl_programs *programs, lw_cache_key key, bool *found)
{
    slot *oldest = NULL;
    for (slot *place = programs->slots; place < programs->slots + KEPT_PROGRAMS; place++) {
        *found = place->last_use && lw_same_key(place->key, key);
        if (*found)
            return place;
        if (!is_being_built(place) && (!oldest || place->last_use < oldest->last_use))
            oldest = place;
    }
    return oldest;
}

/* A slot that has the program, or that the caller must now fill. Kernels keep a replaced program alive. */
static slot *claim_slot(lw_cl_programs *programs, lw_cache_key key)
{
    bool found;
    slot *place;
    while (!(place = find_slot(programs, key, &found)) || is_being_built(place))
        pthread_cond_wait(&programs->build_ended, &programs->lock);
    if (!found && place->program)
        lw_cl.ReleaseProgram(place->program);
    if (!found)
        *place = (slot){.key = key};
    place->last_use = ++programs->clock;
    return place;
}

lw_status lw_cl_build(lw_cl_device *device, const char *source, cl_program *program)
{
    LW_TRY(lw_cl_check_device(device));
    char options[OPTIONS_SIZE];
    write_options(device, options);
    bool owes_binary = false;
    if (device->base.is_on_trial)
        return load_or_build(device, NULL, source, options, program, &owes_binary);
    /* Whatever else makes a compiler inexact shows in the class, which comes from builds past the cache. */
    const char class[] = {(char)('0' + device->base.exactness), '\0'};
    const char *texts[] = {source, options, device->identity.name, device->identity.driver, class};
    lw_cache_key key = lw_cache_key_of(texts, sizeof texts / sizeof *texts);

    lw_cl_programs *programs = device->programs;
    lw_status status = LW_OK;
    pthread_mutex_lock(&programs->lock);
    slot *place = claim_slot(programs, key);
    if (!place->program) {
        pthread_mutex_unlock(&programs->lock);
        cl_program built;
        status = load_or_build(device, &key, source, options, &built, &owes_binary);
        pthread_mutex_lock(&programs->lock);
        place->owes_binary = owes_binary;
        if (status == LW_OK)
            place->program = built;
        else
            place->last_use = 0;
        pthread_cond_broadcast(&programs->build_ended);
    }
    if (status == LW_OK)
        status = LW_CL(RetainProgram, place->program);
    if (status == LW_OK)
        *program = place->program;
    pthread_mutex_unlock(&programs->lock);
    return status;
}
