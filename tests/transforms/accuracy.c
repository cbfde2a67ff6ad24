/* Transforms against the sums that define them, in long double. */
#include "stage/transform.h"
#include "support/random.h"
#include "transforms/cases.h"
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the reference needs a type that is wider than f64");

enum { SAMPLES = 200 };

typedef struct wide {
    long double re, im;
} wide;

/* The angle is kept within an eighth of a turn of an axis, where it loses nothing. */
static wide exact_root(int64_t j, int64_t n)
{
    int64_t quarters = (8 * j + n) / (2 * n);
    long double angle = (long double)(4 * j - quarters * n) / (long double)n * 1.57079632679489661923132169L;
    wide w = {cosl(angle), -sinl(angle)};
    for (; quarters > 0; quarters--)
        w = (wide){w.im, -w.re};
    return w;
}

static long double element(lw_type type, const void *x, int64_t i)
{
    return type == LW_F32 ? ((const float *)x)[i] : ((const double *)x)[i];
}

/* Element j of the complex row whose forward transform is asked for. */
static wide term(const transform *t, const void *x, int64_t j)
{
    const int64_t n = t->shape[2], k = t->kind == LW_TRANSFORM_TO_REAL && 2 * j > n ? n - j : j;
    if (t->kind == LW_TRANSFORM_FROM_REAL)
        return (wide){element(t->type, x, j), 0};
    wide value = {element(t->type, x, 2 * k), element(t->type, x, 2 * k + 1)};
    if (t->kind == LW_TRANSFORM_TO_REAL)
        value.im = j == 0 || 2 * j == n ? 0 : k == j ? -value.im : value.im;
    return value;
}

/* In blocks, so that a long sum keeps its extra bits. */
static wide exact_output(int64_t n, const wide *terms, const wide *roots, int64_t k)
{
    wide total = {0, 0};
    for (int64_t j = 0, at = 0; j < n;) {
        wide block = {0, 0};
        for (int64_t end = j + 256; j < n && j < end; j++, at += at + k < n ? k : k - n) {
            block.re += terms[j].re * roots[at].re - terms[j].im * roots[at].im;
            block.im += terms[j].re * roots[at].im + terms[j].im * roots[at].re;
        }
        total = (wide){total.re + block.re, total.im + block.im};
    }
    return total;
}

/* The root mean square of the errors, over that of the outputs, in units of half the type's epsilon. */
static double error_of(transformer *subject, const transform *t, const wide *roots)
{
    const int64_t n = t->shape[2], outputs = extent_of(t, true), parts = parts_of(t, true);
    uint64_t state = (uint64_t)n;
    wide *terms = malloc((size_t)n * sizeof *terms);
    long double errors = 0, sizes = 0;
    for (int64_t samples = 0; samples < SAMPLES;) {
        void *x = random_input(t, random_bits(&state)), *y = transform_dense(subject, t, x);
        long double energy = 0;
        for (int64_t j = 0; j < n; j++) {
            terms[j] = term(t, x, j);
            energy += terms[j].re * terms[j].re + terms[j].im * terms[j].im;
        }
        for (int64_t i = 0; i < outputs && i < SAMPLES; i++, samples++) {
            int64_t k = n <= SAMPLES || i == 0 ? i
                        : i == 1               ? outputs - 1
                                               : random_below(&state, (int)outputs);
            wide exact = exact_output(n, terms, roots, k);
            long double re = element(t->type, y, parts * k) - exact.re;
            long double im = parts == 2 ? element(t->type, y, 2 * k + 1) - exact.im : 0;
            errors += re * re + im * im;
            sizes += energy;
        }
        free(x), free(y);
    }
    free(terms);
    return (double)sqrtl(errors / sizes) / (t->type == LW_F32 ? 0x1p-24 : 0x1p-53);
}

/* The bound of docs/transforms.md. */
static double bound_of(int64_t n)
{
    int64_t largest = 1;
    for (int64_t rest = n, prime = 2; rest > 1; prime++)
        for (; rest % prime == 0; rest /= prime)
            largest = prime;
    double bits = log2((double)n) + 2;
    return largest > LW_LARGEST_RADIX ? 1.3 * sqrt(bits) : 0.8 * sqrt(bits + (double)largest / 8);
}

static void check_lengths(const int64_t *lengths, size_t count)
{
    lw_device *device = open_test_cpu("cpu", 1);
    for (const int64_t *n = lengths; n < lengths + count; n++) {
        wide *roots = malloc((size_t)*n * sizeof *roots);
        for (int64_t j = 0; j < *n; j++)
            roots[j] = exact_root(j, *n);
        for (int i = 0; i < 6; i++) {
            const transform t = {i < 3 ? LW_F32 : LW_F64, i % 3, {1, 1, *n}};
            transformer subject;
            open_transformer(&subject, device, t.type, t.kind);
            double error = error_of(&subject, &t, roots);
            expect(error <= bound_of(*n), "kind %d of %" PRId64 " in f%d is off by %g, above %g", t.kind, *n,
                   i < 3 ? 32 : 64, error, bound_of(*n));
            close_transformer(&subject);
        }
        free(roots);
    }
    lw_device_close(device);
}

START_TEST(every_short_length_is_within_the_bound)
{
    for (int64_t n = 1; n <= (full_mode() ? 3000 : 300); n++)
        check_lengths(&n, 1);
}
END_TEST

START_TEST(long_lengths_are_within_the_bound)
{
    static const int64_t lengths[] = {400,  441,   512,   1000,  1001,  1024,  2048,  4096,    6561,
                                      8128, 10007, 16384, 20014, 44100, 65536, 65537, 1000003, 1 << 22};
    check_lengths(lengths, COUNT(lengths) - (full_mode() ? 0 : 2));
}
END_TEST

START_TEST(roots_of_unity_are_rounded_from_60_bits)
{
    uint64_t state = 1;
    for (int i = 0; i < 100000; i++) {
        int64_t n = 1 + (int64_t)(random_bits(&state) >> (32 + i % 32)),
                j = (int64_t)(random_bits(&state) % (uint64_t)n);
        lw_phasor got = lw_root_of_unity(j, n);
        wide exact = exact_root(j, n);
        for (int part = 0; part < 2; part++) {
            long double wanted = part ? exact.im : exact.re,
                        half_ulp = wanted ? ldexpl(1, ilogbl(wanted) - 53) : 0;
            expect(fabsl((part ? got.im : got.re) - wanted) <= half_ulp + (wanted ? 0x1p-60L : 0),
                   "root %" PRId64 " of %" PRId64, j, n);
        }
    }
}
END_TEST

START_TEST(the_imaginary_parts_at_the_ends_are_ignored_and_come_out_as_zeros)
{
    static const int64_t lengths[] = {1, 2, 4, 9, 131, 262, 400, 441};
    lw_device *device = open_test_cpu("cpu", 1);
    transformer to_real, from_real;
    open_transformer(&to_real, device, LW_F32, LW_TRANSFORM_TO_REAL);
    open_transformer(&from_real, device, LW_F32, LW_TRANSFORM_FROM_REAL);
    transform t = {LW_F32, LW_TRANSFORM_TO_REAL, {1, 1, lengths[_i]}};
    const int64_t n = t.shape[2], last = n % 2 ? 1 : n + 1;
    float *x = random_input(&t, 1), *plain = transform_dense(&to_real, &t, x);
    x[1] = x[last] = NAN;
    float *y = transform_dense(&to_real, &t, x);
    assert_same_bytes(y, plain, (size_t)n * sizeof *y);
    y[0] = INFINITY;
    t.kind = LW_TRANSFORM_FROM_REAL;
    float *spectrum = transform_dense(&from_real, &t, y);
    ck_assert(get_element(LW_F32, spectrum, 1) == 0 && get_element(LW_F32, spectrum, (size_t)last) == 0);
    free(x), free(plain), free(y), free(spectrum);
    close_transformer(&to_real), close_transformer(&from_real);
    lw_device_close(device);
}
END_TEST

static const int64_t each_class[] = {8, 64, 105, 400, 441, 199, 211, 422, 4096};

static bool is_finite_at(const transform *t, const void *y, int64_t k)
{
    const int parts = parts_of(t, true);
    return isfinite(element(t->type, y, parts * k)) && isfinite(element(t->type, y, parts * k + parts - 1));
}

static void set_part(lw_type type, void *x, int64_t i, long double value)
{
    if (type == LW_F32)
        ((float *)x)[i] = (float)value;
    else
        ((double *)x)[i] = (double)value;
}

/* The parts' magnitudes add up to an eighth of the largest number: in one element, in step, or at random. */
START_TEST(nothing_overflows_on_the_way_to_large_results)
{
    transformer subject;
    open_transformer(&subject, open_test_cpu("cpu", 1), _i < 3 ? LW_F32 : LW_F64, _i % 3);
    for (size_t i = 0; i < 3 * COUNT(each_class); i++) {
        const transform t = {subject.operands->type, _i % 3, {1, 1, each_class[i / 3]}};
        const int64_t count = (int64_t)dense_count(&t, false);
        const long double total = (t.type == LW_F32 ? FLT_MAX : DBL_MAX) / 8;
        void *x = random_input(&t, i);
        for (int64_t j = 0; j < count; j++)
            set_part(t.type, x, j,
                     i % 3 == 0   ? (j == 2) * total
                     : i % 3 == 1 ? total / count
                                  : copysignl(total / count, element(t.type, x, j)));
        void *y = transform_dense(&subject, &t, x);
        for (int64_t k = 0; k < extent_of(&t, true); k++)
            expect(is_finite_at(&t, y, k), "element %" PRId64 " of %" PRId64, k, t.shape[2]);
        free(x), free(y);
    }
    close_all(&subject, 1);
}
END_TEST

START_TEST(an_infinity_or_a_nan_reaches_all_of_its_row_and_no_other)
{
    enum { ROWS = 19, SPOILED = 5 };
    transformer subject;
    open_transformer(&subject, open_test_cpu("cpu", 1), _i < 3 ? LW_F32 : LW_F64, _i % 3);
    for (size_t i = 0; i < 4 * COUNT(each_class); i++) {
        const transform t = {subject.operands->type, _i % 3, {1, ROWS, each_class[i / 4]}};
        const int64_t outputs = extent_of(&t, true), first = SPOILED * (int64_t)dense_count(&t, false) / ROWS;
        void *x = random_input(&t, i);
        set_part(t.type, x, first + (i & 2 ? 0 : 3 * parts_of(&t, false)), i & 1 ? NAN : -INFINITY);
        void *y = transform_dense(&subject, &t, x);
        for (int64_t k = 0; k < ROWS * outputs; k++)
            expect(is_finite_at(&t, y, k) == (k / outputs != SPOILED), "element %" PRId64 " of case %zu", k,
                   i);
        free(x), free(y);
    }
    close_all(&subject, 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("accuracy of transforms");
    TCase *tests = add_case(suite, "accuracy");
    tcase_add_test(tests, every_short_length_is_within_the_bound);
    tcase_add_test(tests, long_lengths_are_within_the_bound);
    tcase_add_test(tests, roots_of_unity_are_rounded_from_60_bits);
    tcase_add_loop_test(tests, the_imaginary_parts_at_the_ends_are_ignored_and_come_out_as_zeros, 0, 8);
    tcase_add_loop_test(tests, nothing_overflows_on_the_way_to_large_results, 0, 6);
    tcase_add_loop_test(tests, an_infinity_or_a_nan_reaches_all_of_its_row_and_no_other, 0, 6);
    return suite;
}
