#include "gpu_shape/measure.h"
#include "support/random.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARRAYS = 32 };

typedef struct array_list {
    lw_binding at[MOST_ARRAYS];
    size_t count;
} array_list;

static void require(bool holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "%s\n", what);
        exit(EXIT_FAILURE);
    }
}

static void must(lw_status status) { require(status == LW_OK, lw_last_error()); }

void use_test_driver(void)
{
    setenv("OCL_ICD_VENDORS", TEST_DRIVER_VENDORS, 1);
    setenv("LANEWISE_CACHE_DIR", "off", 1);
}

lw_device *open_test_driver(void)
{
    use_test_driver();
    lw_device *device;
    return lw_device_open("opencl:Simulated", NULL, &device) == LW_OK ? device : NULL;
}

void record(journal *into)
{
    record_function *function;
    void *driver = dlopen(TEST_DRIVER, RTLD_NOW | RTLD_NOLOAD);
    void *address = driver ? dlsym(driver, "lanewise_test_driver_record") : NULL;
    require(address, "the test driver is not loaded");
    memcpy((void *)&function, (const void *)&address, sizeof address);
    function(into);
}

lw_type type_named(const char *name, size_t length)
{
    for (lw_type type = LW_BOOL; lw_type_name(type); type++)
        if (strlen(lw_type_name(type)) == length && strncmp(lw_type_name(type), name, length) == 0)
            return type;
    return 0;
}

/* ---- Arrays ---- */

static size_t bytes_of(const lw_array *a) { return (size_t)lw_array_count(a) * lw_type_size(a->type); }

/* All the memory of a dense view. */
static lw_array whole(const lw_array *a)
{
    lw_array flat = lw_array_1d(LW_U8, a->data, a->offset + (int64_t)bytes_of(a));
    flat.memory = a->memory;
    return flat;
}

static void allocate(lw_array *a)
{
    a->data = calloc((size_t)a->offset + bytes_of(a) + 1, 1);
    require(a->data, "out of memory");
}

/* Floats from -4 to 4, and integers from 0 to 7, which can serve as indices. */
static void fill(lw_device *cpu, const lw_array *a, uint64_t *random)
{
    lw_array values = lw_array_1d(LW_F32, NULL, lw_array_count(a));
    lw_array flat = lw_array_1d(a->type, (char *)a->data + a->offset, lw_array_count(a));
    allocate(&values);
    for (int64_t i = 0; i < values.shape[0]; i++)
        ((float *)values.data)[i] = (float)random_between(random, 0, 8) - (a->type >= LW_F16 ? 4.0F : 0);
    char text[16];
    lw_program *cast;
    (void)snprintf(text, sizeof text, "%s(x)", lw_type_name(a->type));
    must(lw_program_compile(cpu, text, &cast));
    must(lw_program_run(cast, &(lw_binding){"x", values}, 1, &(lw_binding){"out", flat}, 1, NULL));
    lw_program_release(cast);
    free(values.data);
}

static lw_array read_array(char *text, lw_type type)
{
    char *colon = strchr(text, ':');
    if (colon) {
        type = type_named(text, (size_t)(colon - text));
        text = colon + 1;
    }
    int64_t shape[LW_MAX_RANK], stride = 1;
    int rank = 0;
    for (; *text >= '0' && *text <= '9' && rank < LW_MAX_RANK; text += *text == 'x')
        shape[rank++] = strtoll(text, &text, 10);
    lw_array a = lw_array_nd(type, NULL, rank, shape);
    for (int axis = 0; *text == '\'' && axis < rank; stride *= shape[axis++])
        a.strides[axis] = stride;
    text += *text == '\'';
    a.offset = *text == '+' ? strtoll(text, &text, 10) * (int64_t)lw_type_size(type) : 0;
    require(type && !*text, "an input is written as in x=100x200, x=f16:100x200' or x=100+1");
    return a;
}

static void make_inputs(lw_device *cpu, char *words, lw_type type, array_list *inputs)
{
    uint64_t random = 1;
    for (char *word; (word = strsep(&words, " "));) {
        const char *name = strsep(&word, "=");
        require(word && inputs->count < MOST_ARRAYS, "an input is written as name=shape");
        lw_array a = read_array(word, type);
        allocate(&a);
        fill(cpu, &a, &random);
        inputs->at[inputs->count++] = (lw_binding){name, a};
    }
}

static void make_outputs(const lw_program *program, const array_list *inputs, array_list *outputs)
{
    size_t first = lw_program_last_statement(program);
    for (const char *name; (name = lw_program_output_at(program, first + outputs->count));) {
        require(outputs->count < MOST_ARRAYS, "too many outputs");
        lw_binding *output = &outputs->at[outputs->count++];
        output->name = name;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the list owns the earlier outputs */
        must(lw_program_result(program, inputs->at, inputs->count, name, &output->array));
        allocate(&output->array);
    }
}

static array_list upload(lw_device *device, array_list list)
{
    for (size_t i = 0; i < list.count; i++) {
        lw_array *a = &list.at[i].array, flat = whole(a), copy;
        must(lw_array_upload(device, &flat, &copy));
        a->data = copy.data;
        a->memory = copy.memory;
    }
    return list;
}

/* ---- The run ---- */

static void run(lw_program *program, const array_list *inputs, const array_list *outputs)
{
    must(lw_program_run(program, inputs->at, inputs->count, outputs->at, outputs->count, NULL));
}

static void run_recorded(lw_device *device, lw_program *program, const array_list *inputs,
                         const array_list *outputs, journal *seen)
{
    must(lw_device_finish(device));
    record(seen);
    run(program, inputs, outputs);
    must(lw_device_finish(device));
    record(NULL);
}

static void run_on_device(lw_device *device, lw_program *program, const array_list *inputs,
                          const array_list *outputs, journal *seen)
{
    array_list in = upload(device, *inputs), out = upload(device, *outputs);
    run_recorded(device, program, &in, &out, seen);
    for (size_t i = 0; i < out.count; i++) {
        must(lw_array_download(device, &out.at[i].array, &outputs->at[i].array));
        lw_array_free(&out.at[i].array);
    }
    for (size_t i = 0; i < in.count; i++)
        lw_array_free(&in.at[i].array);
}

static void sum_transfers(measurement *m)
{
    for (const transfer_entry *t = m->seen.transfers; t && t < m->seen.transfers + m->seen.transfer_count;
         t++) {
        bool overlaps = false;
        for (int i = 0; i < m->seen.launch_count; i++)
            overlaps |= can_overlap(&t->when, &m->seen.launches[i].when);
        *(t->is_upload ? &m->uploaded : &m->downloaded) += t->bytes;
        m->pinned += t->is_pinned ? t->bytes : 0;
        m->overlapped += overlaps ? t->bytes : 0;
    }
}

measurement measure(lw_device *device, const workload *w)
{
    measurement m = {.has_the_cpus_bits = true};
    lw_device *cpu;
    lw_program *program, *on_cpu;
    array_list inputs = {0}, outputs = {0}, expected = {0};
    char *words = strdup(w->inputs);
    must(lw_device_open("cpu", NULL, &cpu));
    must(lw_program_compile(cpu, w->text, &on_cpu));
    must(lw_program_compile(device, w->text, &program));
    make_inputs(cpu, words, w->type, &inputs);
    make_outputs(program, &inputs, &outputs);
    make_outputs(program, &inputs, &expected);
    run(on_cpu, &inputs, &expected);

    if (w->on_host) {
        run(program, &inputs, &outputs);
        for (size_t i = 0; i < outputs.count; i++)
            memset(outputs.at[i].array.data, 0, bytes_of(&outputs.at[i].array));
    }
    (w->on_host ? run_recorded : run_on_device)(device, program, &inputs, &outputs, &m.seen);
    sum_transfers(&m);

    for (size_t i = 0; i < outputs.count && i < expected.count; i++) {
        size_t bytes = bytes_of(&outputs.at[i].array);
        m.output_bytes += bytes;
        m.has_the_cpus_bits &= memcmp(outputs.at[i].array.data, expected.at[i].array.data, bytes) == 0;
        free(outputs.at[i].array.data);
        free(expected.at[i].array.data);
    }
    for (size_t i = 0; i < inputs.count; i++) {
        m.input_bytes += bytes_of(&inputs.at[i].array);
        free(inputs.at[i].array.data);
    }
    free(words);
    lw_program_release(program);
    lw_program_release(on_cpu);
    lw_device_close(cpu);
    return m;
}

void print_measurement(FILE *out, const measurement *m)
{
    enum { MOST_SHOWN = 8 };
    for (int i = 0; i < m->seen.launch_count && i < MOST_SHOWN; i++)
        print_launch(out, &m->seen.launches[i].figures);
    size_t moved = m->uploaded + m->downloaded;
    (void)fprintf(out, "  %d launches on %zu bytes in and %zu out; %d buffers made, %d of them pinned\n",
                  m->seen.launch_count, m->input_bytes, m->output_bytes, m->seen.buffers_made,
                  m->seen.pinned_buffers_made);
    if (moved)
        (void)fprintf(
            out, "  %d transfers: %zu bytes up and %zu down, %.2f pinned, %.2f able to overlap a kernel\n",
            m->seen.transfer_count, m->uploaded, m->downloaded, share(m->pinned, moved),
            share(m->overlapped, moved));
    (void)fprintf(out, "  the results %s the CPU's bits\n", m->has_the_cpus_bits ? "have" : "DO NOT HAVE");
}

void free_measurement(measurement *m)
{
    free(m->seen.launches);
    free(m->seen.transfers);
}
