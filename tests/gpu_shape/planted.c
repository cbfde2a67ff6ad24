/* The test driver and the rules must catch a fault that is planted in the kernels' source. */
#include "gpu_shape/gpu_shape.h"
#include "opencl/driver.h"
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct fault {
    const char *sound, *faulty; /* source text, of which the second is no longer */
    const char *text, *inputs;
    const char *complaint;
} fault;

static const fault faults[] = {
    {"barrier(CLK_LOCAL_MEM_FENCE);", "", "sum(x)", "x=4096", "a race in local memory"},
    {"#pragma OPENCL FP_CONTRACT OFF", "", "x * x + x", "x=64", "ptxas may fuse them"},
    {"__asm__(\"\" : LW_BY_SIZE(\"+f\", \"+d\")", "(", "x / 4 + y", "x=64 y=64", "ptxas may fuse them"},
    {"stride == 1 && is_aligned", "stride == 1", "x + x", "x=4096+1", "a misaligned access"},
    {"__clang_major__ >= 7", "0", "tanh(x)", "x=4096", "constant loads that differ by lane"},
    {"level < tree.reversed_bits ?", "0 ?", "sum(x, axis=1)", "x=64x1024", "do not have the CPU's bits"},
};

static const fault *planted;
static __typeof__(clCreateProgramWithSource) *create_honestly;

static cl_program create_with_fault(cl_context context, cl_uint count, const char **sources,
                                    const size_t *lengths, cl_int *code)
{
    char *source = strdup(sources[0]);
    for (char *at = source; (at = strstr(at, planted->sound)); at++) {
        memset(at, ' ', strlen(planted->sound));
        memcpy(at, planted->faulty, strlen(planted->faulty));
    }
    cl_program program = create_honestly(context, count, (const char *[]){source}, lengths, code);
    free(source);
    return program;
}

static char *rules_broken_by(lw_device *device, const fault *f)
{
    return broken_rules(device, &(workload){f->text, f->inputs, LW_F32, false}, &(shape_limits){0});
}

/* The driver may end the process, so this is a child's. */
static _Noreturn void complain(const fault *f, int out)
{
    dup2(out, STDERR_FILENO);
    lw_device *device = open_test_driver();
    planted = f;
    create_honestly = lw_cl.CreateProgramWithSource;
    lw_cl.CreateProgramWithSource = create_with_fault;
    (void)fputs(device ? rules_broken_by(device, f) : lw_last_error(), stderr);
    _exit(0);
}

START_TEST(a_planted_fault_is_caught)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0)
        complain(&faults[_i], ends[1]);
    close(ends[1]);
    char said[2048] = "";
    FILE *from_child = fdopen(ends[0], "r");
    (void)!fread(said, 1, sizeof said - 1, from_child);
    (void)fclose(from_child);
    waitpid(child, NULL, 0);

    /* Without the fault there is nothing to say. */
    lw_device *device = open_test_driver_or_skip();
    if (!device)
        return;
    ck_assert_msg(strstr(said, faults[_i].complaint), "without \"%s\": %s", faults[_i].sound, said);
    char *broken = rules_broken_by(device, &faults[_i]);
    ck_assert_str_eq(broken, "");
    free(broken);
    lw_device_close(device);
}
END_TEST

void add_planted_faults(TCase *test_case)
{
    tcase_add_loop_test(test_case, a_planted_fault_is_caught, 0, sizeof faults / sizeof *faults);
}
