#include "gpu_compile/offline.h"
#include "opencl/stage_source.h"
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char nvidia_library[] = LIBCLC "/nvptx64--nvidiacl.bc";
static char amd_library[] = LIBCLC "/gfx906-amdgcn-mesa-mesa3d.bc";

bool has_gpu_compilers(void)
{
    if (access(CLANG, X_OK) == 0 && access(nvidia_library, R_OK) == 0 && access(amd_library, R_OK) == 0)
        return true;
    skip_visibly("compiling for GPUs needs clang-15 and libclc-15");
    return false;
}

#define WITH_LIBCLC(library)                                                                            \
    "-cl-no-stdinc", "-include", "clc/clc.h", "-Dcl_clang_storage_class_specifiers", "-O3", "-S", "-w", \
        "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library
#define LINT "-fsyntax-only", "-Wall", "-Werror", "-Wno-psabi", "-Wno-unused-but-set-variable"

static void run_compiler(char **command, const char *input)
{
    pid_t child;
    int status;
    ck_assert_int_eq(posix_spawn(&child, command[0], NULL, NULL, command, environ), 0);
    ck_assert_msg(waitpid(child, &status, 0) == child && status == 0, "%s refused %s", command[0], input);
}

bool has_intels_compiler(void)
{
    if (access(OCLOC, X_OK) == 0)
        return true;
    skip_visibly("compiling for Intel's GPUs needs ocloc, of Debian's intel-opencl-icd");
    return false;
}

/* For DG2, which has no f64. The binary describes its kernels in a section of text. */
static void run_ocloc(char *input, char *output)
{
    char *command[] = {OCLOC,
                       "compile",
                       "-q",
                       "-file",
                       input,
                       "-device",
                       "dg2",
                       "--format",
                       "zebin",
                       "-options",
                       "-cl-std=CL1.2 -DLW_HAS_F16=0 -DLW_HAS_F64=0 -w",
                       "-output_no_suffix",
                       "-out_dir",
                       WORK_DIR,
                       "-output",
                       strrchr(output, '/') + 1,
                       NULL};
    run_compiler(command, input);
}

static void run_clang(target to, char *input, char *output)
{
    enum { MOST_WORDS = 24, COMMON_WORDS = 7 };
    static char *const options[][MOST_WORDS] = {
        [NVIDIA] = {"-target", "nvptx64--nvidiacl", "-march=sm_80", WITH_LIBCLC(nvidia_library)},
        [AMD] = {"-target", "amdgcn-mesa-mesa3d", "-mcpu=gfx906", WITH_LIBCLC(amd_library)},
        [LINT_CPU_SHAPE] = {LINT, "-DLW_NATIVE_WIDTH=8"},
        [LINT_GPU_SHAPE] = {LINT, "-DLW_SOFT_DIVIDE=0"},
        [LINT_WITHOUT_64_BITS] = {LINT, "-D__EMBEDDED_PROFILE__", "-DLW_HAS_F64=0"}};
    char *command[COMMON_WORDS + MOST_WORDS] = {CLANG, "-cl-std=CL1.2", "-DLW_HAS_F16=0", "-xcl", input,
                                                "-o",  output};
    memcpy((void *)(command + COMMON_WORDS), (const void *)options[to], sizeof options[to]);
    run_compiler(command, input);
}

/* Each zero byte becomes a space. */
static char *read_text(const char *path)
{
    FILE *file = fopen(path, "r");
    struct stat status;
    ck_assert_msg(file && fstat(fileno(file), &status) == 0, "cannot read %s", path);
    size_t size = (size_t)status.st_size;
    char *text = calloc(size + 1, 1);
    ck_assert(text && fread(text, 1, size, file) == size);
    (void)fclose(file);
    for (size_t i = 0; i < size; i++)
        if (!text[i])
            text[i] = ' ';
    return text;
}

char *compile_stage(const char *name, const lw_stage *stage, target to)
{
    const lw_cl_device device = {.limits = {.is_cpu = to == LINT_CPU_SHAPE,
                                            .has_f64 = true,
                                            .has_i64 = true,
                                            .local_memory = 32768,
                                            .argument_bytes = 1024},
                                 .tuning = {.width = 8, .gpu_shape = to != LINT_CPU_SHAPE}};
    lw_cl_form form;
    char *source, input[4096], output[4096];
    assert_ok(lw_cl_choose_form(&device, stage, 256, &form));
    assert_ok(lw_cl_stage_source(stage, &form, &source));
    (void)snprintf(input, sizeof input, "%s/%s.%d.cl", WORK_DIR, name, (int)to);
    (void)snprintf(output, sizeof output, "%s/%s.%s", WORK_DIR, name,
                   to == NVIDIA  ? "ptx"
                   : to == INTEL ? "bin"
                                 : "s");
    FILE *file = fopen(input, "w");
    ck_assert_msg(file && fputs(source, file) >= 0 && fclose(file) == 0, "cannot write %s", input);
    free(source);
    if (to == INTEL)
        run_ocloc(input, output);
    else
        run_clang(to, input, output);
    return to <= INTEL ? read_text(output) : NULL;
}

/* A device that only hands its stage to clang. */
typedef struct offline_device {
    lw_device base;
    const char *name;
    target to;
    int stages;
    char *assembly;
} offline_device;

static lw_status compile(lw_device *device, const lw_stage *stage, void **kernel)
{
    offline_device *self = (offline_device *)device;
    ck_assert_int_eq(++self->stages, 1);
    self->assembly = compile_stage(self->name, stage, self->to);
    *kernel = NULL;
    return LW_OK;
}

static void release(lw_device *device, void *kernel) { ck_assert(device && !kernel); }

char *compile_program(const char *name, const char *text, lw_type type, target to)
{
    static const lw_stage_runner runner = {.compile = compile, .release = release};
    static const lw_backend backend = {.runners = {&runner, &runner}};
    offline_device device = {.base = {.backend = &backend, .info.types = ~0U, .max_allocation = UINT64_MAX},
                             .name = name,
                             .to = to};
    lw_program *program;
    assert_ok(lw_program_compile(&device.base, text, &program));
    lw_binding inputs[LW_MAX_OPERANDS], output = {.name = "out"};
    size_t count = 0;
    for (const char *input; (input = lw_program_input_at(program, count)); count++)
        inputs[count] = (lw_binding){input, lw_array_2d(type, NULL, 100, 200)};
    assert_ok(lw_program_result(program, inputs, count, output.name, &output.array));
    lw_call *call;
    assert_ok(lw_program_prepare(program, inputs, count, &output, 1, &call));
    lw_call_release(call);
    lw_program_release(program);
    return device.assembly;
}
