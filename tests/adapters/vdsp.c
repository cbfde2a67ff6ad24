/* Each vDSP and vForce function against the program that it stands for, on views with the same strides. */
#include "support/evaluate.h"
#include "support/random.h"
#include <ctype.h>
#include <lanewise/vdsp.h>
#include <math.h>
#include <string.h>

enum { LONGEST = 5003, MIDDLE = 3 * LONGEST, ROOM = 2 * MIDDLE + 1 };
static const vDSP_Length lengths[] = {1, 17, 99, 300, 1024, 1025, 3072, LONGEST};
static const vDSP_Stride strides[][3] = {{1, 1, 1}, {2, 1, 3}, {-1, 3, 1}, {1, -2, -1}, {0, 0, 2}};

/* The inputs a to d and the output y. Each is in the middle of a buffer of its own. */
typedef struct operands {
    lw_type type;
    vDSP_Length n;
    vDSP_Stride stride[5];
    char *data[5];
} operands;

enum { OUTPUT = 4 };
static double buffers[5][ROOM], wanted[ROOM];

static lw_array view(const operands *o, int which, lw_type type, void *buffer, int rank)
{
    return (lw_array){.data = buffer,
                      .offset = MIDDLE * (int64_t)lw_type_size(type),
                      .type = type,
                      .rank = rank,
                      .shape = {(int64_t)o->n},
                      .strides = {o->stride[which]}};
}

static operands random_operands(lw_type type, int trial)
{
    const vDSP_Stride *s = strides[trial / LENGTH(lengths)];
    operands o = {type, lengths[trial % LENGTH(lengths)], {s[0], s[1], s[2], s[0], s[2]}, {0}};
    static const double special[] = {NAN, 0.0, -0.0, INFINITY, 2.5, 1e10};
    uint64_t seed = (uint64_t)trial;
    for (int which = 0; which <= OUTPUT; which++) {
        o.data[which] = (char *)buffers[which] + MIDDLE * lw_type_size(type);
        for (int i = 0; i < ROOM; i++) {
            /* A long sum would be NaN. */
            bool is_special = o.n < 100 && random_below(&seed, 3) == 0;
            double x =
                is_special ? special[random_below(&seed, LENGTH(special))] : random_between(&seed, -2, 9);
            if (type == LW_F32)
                ((float *)buffers[which])[i] = (float)x;
            else
                buffers[which][i] = x;
        }
    }
    return o;
}

/* In the text, capitals are scalars. The whole output buffer is compared, so a write between elements shows.
 */
static void assert_computed(const operands *o, const char *text, lw_type result, int rank)
{
    lw_device *cpu = open_test_cpu("cpu", 1);
    lw_program *program;
    assert_ok(lw_program_compile(cpu, text, &program));
    lw_binding inputs[4];
    size_t count = 0;
    for (const char *name; (name = lw_program_input_at(program, count)); count++) {
        int which = tolower(*name) - 'a';
        inputs[count] = (lw_binding){name, view(o, which, o->type, buffers[which], islower(*name) ? 1 : 0)};
    }
    memset(wanted, 0x55, sizeof wanted);
    assert_ok(
        lw_program_run(program, inputs, count, INPUTS({"out", view(o, OUTPUT, result, wanted, rank)}), NULL));
    ck_assert_msg(memcmp((void *)buffers[OUTPUT], (void *)wanted, sizeof wanted) == 0, "%s on %d elements",
                  text, (int)o->n);
    lw_program_release(program);
    lw_device_close(cpu);
}

#define EXPECT(text, result, rank, call)                   \
    memset(buffers[OUTPUT], 0x55, sizeof buffers[OUTPUT]); \
    call;                                                  \
    assert_computed(&o, text, result, rank)
#define MAPS(text, name, ...) EXPECT(text, o.type, 1, NAME(name)(__VA_ARGS__, y, iy, n))
#define REDUCES(text, name, ...) EXPECT(text, o.type, 0, NAME(name)(__VA_ARGS__, y, n))
#define CONVERTS(text, name, type) \
    EXPECT(text, type, 1,          \
           NAME(name)(a, ia, (void *)((char *)buffers[OUTPUT] + MIDDLE * lw_type_size(type)), iy, n))
#define NAME(name) _Generic(*a, float : lw_vDSP_##name, double : lw_vDSP_##name##D)
#define VFORCE(name)                         \
    EXPECT(#name "(a)", o.type, 1,           \
           _Generic(*a, float                \
                    : lw_vv##name##f, double \
                    : lw_vv##name)(y, a, &(int){(int)n}))
#define OPERANDS(T, type)                                                                          \
    const operands o = random_operands(type, _i);                                                  \
    const T *a = (T *)o.data[0], *b = (T *)o.data[1], *c = (T *)o.data[2], *d = (T *)o.data[3];    \
    T *y = (T *)o.data[OUTPUT];                                                                    \
    const vDSP_Stride ia = o.stride[0], ib = o.stride[1], ic = o.stride[2], iy = o.stride[OUTPUT]; \
    const vDSP_Length n = o.n

#define TEST_FAMILY(T, type)                                                                            \
    START_TEST(every_##T##_function_has_the_bits_of_its_program)                                        \
    {                                                                                                   \
        OPERANDS(T, type);                                                                              \
        MAPS("a + b", vadd, a, ia, b, ib);                                                              \
        MAPS("a * b", vmul, a, ia, b, ib);                                                              \
        MAPS("b - a", vsub, a, ia, b, ib);                                                              \
        MAPS("b / a", vdiv, a, ia, b, ib);                                                              \
        MAPS("hypot(a, b)", vdist, a, ia, b, ib);                                                       \
        MAPS("a + B", vsadd, a, ia, b);                                                                 \
        MAPS("a * B", vsmul, a, ia, b);                                                                 \
        MAPS("a / B", vsdiv, a, ia, b);                                                                 \
        MAPS("A / b", svdiv, a, b, ib);                                                                 \
        MAPS("-a", vneg, a, ia);                                                                        \
        MAPS("abs(a)", vabs, a, ia);                                                                    \
        MAPS("a * a", vsq, a, ia);                                                                      \
        MAPS("fma(a, b, c)", vma, a, ia, b, ib, c, ic);                                                 \
        MAPS("fma(a, b, C)", vmsa, a, ia, b, ib, c);                                                    \
        MAPS("fma(a, B, c)", vsma, a, ia, b, c, ic);                                                    \
        MAPS("fma(a, B, C)", vsmsa, a, ia, b, c);                                                       \
        MAPS("fma(a, b, -c)", vmsb, a, ia, b, ib, c, ic);                                               \
        MAPS("fma(a, B, c * D)", vsmsma, a, ia, b, c, ic, d);                                           \
        MAPS("(a + b) * c", vam, a, ia, b, ib, c, ic);                                                  \
        MAPS("(a + b) * C", vasm, a, ia, b, ib, c);                                                     \
        MAPS("fma(C, b - a, a)", vintb, a, ia, b, ib, c);                                               \
        MAPS("where(b <= a, a, b)", vmax, a, ia, b, ib);                                                \
        MAPS("where(a <= b, a, b)", vmin, a, ia, b, ib);                                                \
        MAPS("where(B <= a, a, B)", vthr, a, ia, b);                                                    \
        MAPS("where(B <= a, a, 0)", vthres, a, ia, b);                                                  \
        MAPS("t = where(a < B, B, a); where(C < t, C, t)", vclip, a, ia, b, c);                         \
        MAPS("fma(iota(d), B, A)", vramp, a, b);                                                        \
        EXPECT("20 * log10(a / B)", type, 1, NAME(vdbcon)(a, ia, b, y, iy, n, 1));                      \
        EXPECT("10 * log10(a / B)", type, 1, NAME(vdbcon)(a, ia, b, y, iy, n, 0));                      \
        EXPECT("broadcast_to(A, d.shape)", type, 1, NAME(vfill)(a, y, iy, n));                          \
        EXPECT("zeros(d.shape)", type, 1, NAME(vclr)(y, iy, n));                                        \
        CONVERTS("i16(a)", vfix16, LW_I16);                                                             \
        CONVERTS("i32(a)", vfix32, LW_I32);                                                             \
        CONVERTS("i16(round(a))", vfixr16, LW_I16);                                                     \
        CONVERTS("i32(round(a))", vfixr32, LW_I32);                                                     \
        REDUCES("sum(a)", sve, a, ia);                                                                  \
        REDUCES("sum(abs(a))", svemg, a, ia);                                                           \
        REDUCES("sum(a * a)", svesq, a, ia);                                                            \
        REDUCES("mean(a)", meanv, a, ia);                                                               \
        REDUCES("mean(abs(a))", meamgv, a, ia);                                                         \
        REDUCES("mean(a * a)", measqv, a, ia);                                                          \
        REDUCES("sqrt(mean(a * a))", rmsqv, a, ia);                                                     \
        REDUCES("sum(a * b)", dotpr, a, ia, b, ib);                                                     \
        REDUCES("sum((a - b)**2)", distancesq, a, ia, b, ib);                                           \
        REDUCES("max(where(isnan(a), -inf, a))", maxv, a, ia);                                          \
        REDUCES("min(where(isnan(a), inf, a))", minv, a, ia);                                           \
        T other;                                                                                        \
        EXPECT("mean(a)", type, 0, NAME(normalize)(a, ia, NULL, 1, y, &other, n));                      \
        EXPECT("sqrt(mean((a - mean(a))**2))", type, 0, NAME(normalize)(a, ia, NULL, 1, &other, y, n)); \
        EXPECT("t = a - mean(a); t / sqrt(mean(t * t))", type, 1,                                       \
               NAME(normalize)(a, ia, y, iy, &other, &other, n));                                       \
        if (ia != 1 || iy != 1)                                                                         \
            return;                                                                                     \
        VFORCE(exp);                                                                                    \
        VFORCE(log);                                                                                    \
        VFORCE(log2);                                                                                   \
        VFORCE(log10);                                                                                  \
        VFORCE(sin);                                                                                    \
        VFORCE(cos);                                                                                    \
        VFORCE(tanh);                                                                                   \
        VFORCE(sqrt);                                                                                   \
        VFORCE(rsqrt);                                                                                  \
    }                                                                                                   \
    END_TEST
TEST_FAMILY(float, LW_F32)
TEST_FAMILY(double, LW_F64)

/* Checks each part in turn. */
#define COMPLEX_MAPS(text, name, ...)                             \
    z = (SPLIT){y, spare + MIDDLE};                               \
    EXPECT("real(" text ")", o.type, 1, NAME(name)(__VA_ARGS__)); \
    z = (SPLIT){spare + MIDDLE, y};                               \
    EXPECT("imag(" text ")", o.type, 1, NAME(name)(__VA_ARGS__))
#define TEST_SPLIT(T, type, Split)                                                                          \
    START_TEST(every_split_##T##_function_has_the_bits_of_its_program)                                      \
    {                                                                                                       \
        typedef Split SPLIT;                                                                                \
        static T spare[ROOM];                                                                               \
        OPERANDS(T, type);                                                                                  \
        SPLIT u = {(T *)a, (T *)d}, v = {(T *)d, (T *)a}, w = {(T *)c, (T *)c}, x = {(T *)b, (T *)b}, z;    \
        MAPS("fma(a, a, d * d)", zvmags, &u, ia);                                                           \
        MAPS("abs(complex(a, d))", zvabs, &u, ia);                                                          \
        MAPS("angle(complex(a, d))", zvphas, &u, ia);                                                       \
        COMPLEX_MAPS("complex(a, d) + complex(b, b)", zvadd, &u, ia, &x, ib, &z, iy, n);                    \
        COMPLEX_MAPS("complex(a, d) * complex(d, a)", zvmul, &u, ia, &v, ia, &z, iy, n, 1);                 \
        COMPLEX_MAPS("complex(b, b) * complex(d, a)", zvmul, &x, ib, &v, ia, &z, iy, n, 1);                 \
        COMPLEX_MAPS("conj(complex(a, d)) * complex(d, a)", zvmul, &u, ia, &v, ia, &z, iy, n, -1);          \
        COMPLEX_MAPS("complex(a, d) * complex(b, b) + complex(c, c)", zvma, &u, ia, &x, ib, &w, ic, &z, iy, \
                     n);                                                                                    \
    }                                                                                                       \
    END_TEST
TEST_SPLIT(float, LW_F32, DSPSplitComplex)
TEST_SPLIT(double, LW_F64, DSPDoubleSplitComplex)

#define TEST_EXTREMES(T, D)                                                                                  \
    START_TEST(T##_extremes_pass_over_nans_and_find_the_first)                                               \
    {                                                                                                        \
        static T as[ROOM];                                                                                   \
        const T *a = as + MIDDLE;                                                                            \
        vDSP_Length n = lengths[_i % LENGTH(lengths)];                                                       \
        vDSP_Stride ia = strides[_i / LENGTH(lengths)][0];                                                   \
        uint64_t seed = 5;                                                                                   \
        for (int one_in = 1; one_in < 100 * LONGEST; one_in *= 10) {                                         \
            for (int i = 0; i < ROOM; i++)                                                                   \
                as[i] = random_below(&seed, one_in) ? (T)random_below(&seed, 999) - 700 : (T)NAN;            \
            T want[] = {-INFINITY, INFINITY, 0, INFINITY}, got[7];                                           \
            vDSP_Length at[4] = {0}, got_at[3];                                                              \
            for (vDSP_Stride i = 0; i < (vDSP_Stride)n; i++)                                                 \
                for (int k = 0; k < 4; k++) {                                                                \
                    T x = k < 2 ? a[i * ia] : (T)fabs((double)a[i * ia]);                                    \
                    if (k % 2 ? x < want[k] : x > want[k])                                                   \
                        want[k] = x, at[k] = (vDSP_Length)(i * ia);                                          \
                }                                                                                            \
            vDSP_maxv##D(a, ia, &got[0], n);                                                                 \
            vDSP_minv##D(a, ia, &got[1], n);                                                                 \
            vDSP_maxmgv##D(a, ia, &got[2], n);                                                               \
            vDSP_minmgv##D(a, ia, &got[3], n);                                                               \
            vDSP_maxvi##D(a, ia, &got[4], &got_at[0], n);                                                    \
            vDSP_minvi##D(a, ia, &got[5], &got_at[1], n);                                                    \
            vDSP_maxmgvi##D(a, ia, &got[6], &got_at[2], n);                                                  \
            for (int k = 0; k < 7; k++)                                                                      \
                ck_assert_msg(got[k] == want[k % 4] && (k < 4 || got_at[k - 4] == at[k - 4]), "function %d", \
                              k);                                                                            \
        }                                                                                                    \
    }                                                                                                        \
    END_TEST
TEST_EXTREMES(float, )
TEST_EXTREMES(double, D)

START_TEST(no_elements_give_the_identities)
{
    float sum = 1, mean = 1, most = 1, least = 1;
    vDSP_sve(NULL, 2, &sum, 0);
    vDSP_meanv(NULL, 1, &mean, 0);
    vDSP_maxv(NULL, 1, &most, 0);
    vDSP_minv(NULL, -1, &least, 0);
    vvexpf(&sum, &sum, &(int){-1});
    ck_assert(sum == 0 && isnan(mean) && most == -INFINITY && least == INFINITY);
}
END_TEST

START_TEST(a_scalar_inside_the_output_is_read_first)
{
    static float x[2 * LONGEST] = {2, [2 * LONGEST - 2] = 3};
    vDSP_vsmul(x, 2, x, x, 2, LONGEST);
    ck_assert(x[0] == 4 && x[2 * LONGEST - 2] == 6);
}
END_TEST

START_TEST(a_complex_product_works_in_place)
{
    float re[] = {1, 0}, im[] = {2, 3};
    const DSPSplitComplex z = {re, im};
    vDSP_zvmul(&z, 1, &z, 1, &z, 1, 2, 1);
    ck_assert(re[0] == -3 && im[0] == 4 && re[1] == -9 && im[1] == 0);
}
END_TEST

#define ASSERT_HOLDS(array, T, ...) ck_assert_mem_eq(array, ((T[]){__VA_ARGS__}), sizeof((T[]){__VA_ARGS__}))

START_TEST(elements_move_to_their_places)
{
    const float x[] = {1, 2, 3, 4, 5, 6, 7, 8};
    float y[12] = {0}, re[2], im[2];
    vDSP_mmov(x, y, 2, 3, 3, 4);
    ASSERT_HOLDS(y, float, 1, 2, 0, 0, 4, 5, 0, 0, 7, 8, 0, 0);
    vDSP_mtrans(x, 1, y, 2, 3, 2);
    ASSERT_HOLDS(y, float, 1, 2, 4, 0, 2, 5, 5, 0, 3, 8, 6, 0);
    vDSP_ctoz((const DSPComplex *)x, 4, &(DSPSplitComplex){re, im}, 1, 2);
    ASSERT_HOLDS(re, float, 1, 5);
    ASSERT_HOLDS(im, float, 2, 6);
    vDSP_ztoc(&(DSPSplitComplex){im + 1, re + 1}, -1, (DSPComplex *)y, 2, 2);
    ASSERT_HOLDS(y, float, 6, 5, 2, 1, 2);
}
END_TEST

START_TEST(conversions_keep_values)
{
    float narrow[3];
    double wide[3];
    vDSP_vflt16((short[]){-32768, 9, 7}, 2, narrow, 1, 2);
    vDSP_vflt32((int[]){16777217}, 1, narrow + 2, 1, 1);
    ASSERT_HOLDS(narrow, float, -32768, 7, 16777216);
    vDSP_vspdp(narrow, 1, wide + 2, -1, 3);
    ASSERT_HOLDS(wide, double, 16777216, 7, -32768);
    vDSP_vflt32D((int[]){16777217}, 1, wide, 1, 1);
    vDSP_vflt16D((short[]){-3}, 1, wide + 1, 1, 1);
    ASSERT_HOLDS(wide, double, 16777217, -3, -32768);
    vDSP_vdpsp(wide, 1, narrow, 1, 3);
    ASSERT_HOLDS(narrow, float, 16777216, -3, -32768);
}
END_TEST

START_TEST(windows_are_their_sums_of_cosines)
{
    enum { N = 401 };
    static double y[4][N + 1];
    static float half[N];
    vDSP_hann_windowD(y[0], N, vDSP_HANN_DENORM);
    vDSP_hann_windowD(y[1], N, vDSP_HANN_NORM);
    vDSP_hamm_windowD(y[2], N, 0);
    vDSP_blkman_windowD(y[3], N, 0);
    vDSP_hamm_window(half, N, vDSP_HALF_WINDOW);
    for (int j = 0; j <= N; j++) {
        const double t = 2 * M_PI * j / N;
        const double want[] = {0.5 - 0.5 * cos(t), 0.816496580927726 * (1 - cos(t)), 0.54 - 0.46 * cos(t),
                               0.42 - 0.5 * cos(t) + 0.08 * cos(2 * t)};
        for (int k = 0; k < 4; k++)
            ck_assert_double_eq_tol(y[k][j], j < N ? want[k] : 0, 2e-15);
        ck_assert(j == N || half[j] == (j <= N / 2 ? (float)y[2][j] : 0));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("vDSP");
    TCase *tests = add_case(suite, "vDSP");
    const int trials = LENGTH(lengths) * LENGTH(strides);
    tcase_add_loop_test(tests, every_float_function_has_the_bits_of_its_program, 0, trials);
    tcase_add_loop_test(tests, every_double_function_has_the_bits_of_its_program, 0, trials);
    tcase_add_loop_test(tests, every_split_float_function_has_the_bits_of_its_program, 0, trials);
    tcase_add_loop_test(tests, every_split_double_function_has_the_bits_of_its_program, 0, trials);
    tcase_add_loop_test(tests, float_extremes_pass_over_nans_and_find_the_first, 0, trials);
    tcase_add_loop_test(tests, double_extremes_pass_over_nans_and_find_the_first, 0, trials);
    tcase_add_test(tests, no_elements_give_the_identities);
    tcase_add_test(tests, a_scalar_inside_the_output_is_read_first);
    tcase_add_test(tests, a_complex_product_works_in_place);
    tcase_add_test(tests, elements_move_to_their_places);
    tcase_add_test(tests, conversions_keep_values);
    tcase_add_test(tests, windows_are_their_sums_of_cosines);
    return suite;
}
