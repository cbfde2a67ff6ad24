#include "cpu/arrays.h"
#include "support/random.h"
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

guarded guarded_alloc(size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), inside = (bytes / page + 1) * page;
    char *mapping = mmap(NULL, inside + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(mapping != MAP_FAILED && mprotect(mapping + page, inside, PROT_READ | PROT_WRITE) == 0);
    return (guarded){mapping + page, mapping + page + inside};
}

void guarded_free(guarded memory)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    munmap(memory.start - page, (size_t)(memory.end - memory.start) + 2 * page);
}

void fill_ordinary(lw_type type, size_t n, void *x, uint64_t seed)
{
    for (size_t i = 0; i < n; i++) {
        uint64_t bits = random_bits(&seed) | 1;
        double value = random_between(&seed, 0.99, 1.01) * (bits & 2 ? 1 : -1);
        if (type == LW_F32)
            ((float *)x)[i] = (float)value;
        else
            put_element(type, x, i, lw_is_float(type) ? bits_of(type, value) : bits);
    }
}

void fill_awkward(lw_type type, size_t n, void *x, uint64_t seed, bool nans)
{
    uint64_t sign = all_bits(type) ^ all_bits(type) >> 1, choices[] = {0, sign, 1, sign - 1, all_bits(type)};
    if (lw_is_float(type)) {
        choices[3] = nans ? choices[3] : bits_of(type, INFINITY);
        choices[4] = nans ? choices[4] : bits_of(type, -2);
    }
    uint64_t usual = choices[random_below(&seed, 3)];
    int rarity = 1 + random_below(&seed, (int)n + 1);
    for (size_t i = 0; i < n; i++)
        put_element(type, x, i, random_below(&seed, rarity) < 2 ? choices[random_below(&seed, 5)] : usual);
}

void *new_ordinary(lw_type type, size_t n, uint64_t seed)
{
    void *x = malloc(n * lw_size_of(type) + 1);
    ck_assert_ptr_nonnull(x);
    fill_ordinary(type, n, x, seed);
    return x;
}

void run_program(lw_device *device, const char *source, const lw_binding *inputs, size_t input_count,
                 const lw_binding *outputs, size_t output_count)
{
    lw_program *program;
    assert_ok(lw_program_compile(device, source, &program));
    assert_ok(lw_program_run(program, inputs, input_count, outputs, output_count, NULL));
    lw_program_release(program);
}
