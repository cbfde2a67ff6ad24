/* vDSP's transforms: Apple's packing and scaling, the bits of programs, and the sums that define them. */
#include "support/evaluate.h"
#include "support/random.h"
#include <lanewise/vdsp.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

enum { MOST_BITS = 13, LONGEST = 1 << MOST_BITS, THREADS = 12 };

/* Programs from interleaved pairs to the same, by whether the row is real, and then inverse. */
#define PAIRS "z = complex(x[::2], x[1::2]);"
#define INTERLEAVED "stack([real(y), imag(y)], axis=1)"
static const char *const programs[2][2] = {
    {PAIRS "y = fft(z);" INTERLEAVED, PAIRS "y = ifft(z, norm='forward');" INTERLEAVED},
    {"y = rfft(x); p = 2 * " INTERLEAVED "; q = p[:-1]; q[0, 1] = p[-1, 0]; q",
     PAIRS "irfft(concat([z, complex(x[1:2], x[1:2])]), norm='forward')"}};

static void fill(lw_type type, void *x, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < count; i++) {
        if (type == LW_F32)
            ((float *)x)[i] = (float)random_between(&seed, -1, 1);
        else
            ((double *)x)[i] = random_between(&seed, -1, 1);
    }
}

static void assert_transformed(lw_type type, bool is_real, bool is_inverse, size_t pairs, const void *x,
                               const void *y)
{
    lw_device *cpu = open_test_cpu("cpu", 1);
    lw_array expected =
        evaluate(cpu, programs[is_real][is_inverse], INPUTS({"x", lw_array_1d(type, x, 2 * (int64_t)pairs)}));
    ck_assert_msg(memcmp(y, expected.data, 2 * pairs * lw_type_size(type)) == 0, "%s on %zu pairs",
                  programs[is_real][is_inverse], pairs);
    lw_array_free(&expected);
    lw_device_close(cpu);
}

#define TEST_TRANSFORMS(T, type, D, Pair, Split)                                                          \
    START_TEST(T##_powers_of_two_have_the_bits_of_programs)                                               \
    {                                                                                                     \
        static T x[2 * LONGEST], y[2 * LONGEST], re[LONGEST], im[LONGEST];                                \
        const bool is_real = _i / 2, is_inverse = _i % 2;                                                 \
        const FFTDirection direction = is_inverse ? kFFTDirection_Inverse : kFFTDirection_Forward;        \
        const Split input = {x, x + 1}, interleaved = {y, y + 1}, split = {re, im};                       \
        FFTSetup##D setup = vDSP_create_fftsetup##D(MOST_BITS, kFFTRadix2);                               \
        for (vDSP_Length bits = is_real; bits <= MOST_BITS; bits++) {                                     \
            const size_t pairs = (size_t)1 << (bits - is_real);                                           \
            fill(type, x, 2 * pairs, bits);                                                               \
            memcpy(y, x, sizeof x);                                                                       \
            (is_real ? vDSP_fft_zrip##D : vDSP_fft_zip##D)(setup, &interleaved, 2, bits, direction);      \
            assert_transformed(type, is_real, is_inverse, pairs, x, y);                                   \
            memset(y, 0, sizeof y);                                                                       \
            (is_real ? vDSP_fft_zrop##D : vDSP_fft_zop##D)(setup, &input, 2, &split, 1, bits, direction); \
            vDSP_ztoc##D(&split, 1, (Pair *)y, 2, pairs);                                                 \
            assert_transformed(type, is_real, is_inverse, pairs, x, y);                                   \
        }                                                                                                 \
        vDSP_destroy_fftsetup##D(setup);                                                                  \
    }                                                                                                     \
    END_TEST                                                                                              \
    START_TEST(T##_dfts_have_the_bits_of_programs)                                                        \
    {                                                                                                     \
        static T x[2 * LONGEST], y[2 * LONGEST], re[LONGEST], im[LONGEST];                                \
        static const size_t counts[] = {1, 3, 16, 200, 240, 441, 1009, 7680};                             \
        const bool is_real = _i / 2, is_inverse = _i % 2;                                                 \
        const Split split = {re, im};                                                                     \
        for (const size_t *pairs = counts; pairs < counts + LENGTH(counts); pairs++) {                    \
            vDSP_DFT_Setup##D setup =                                                                     \
                (is_real ? vDSP_DFT_zrop_CreateSetup##D : vDSP_DFT_zop_CreateSetup##D)(                   \
                    NULL, *pairs << is_real, is_inverse ? vDSP_DFT_INVERSE : vDSP_DFT_FORWARD);           \
            fill(type, x, 2 * *pairs, *pairs);                                                            \
            vDSP_ctoz##D((Pair *)x, 2, &split, 1, *pairs);                                                \
            vDSP_DFT_Execute##D(setup, re, im, re, im);                                                   \
            vDSP_ztoc##D(&split, 1, (Pair *)y, 2, *pairs);                                                \
            assert_transformed(type, is_real, is_inverse, *pairs, x, y);                                  \
            vDSP_DFT_DestroySetup##D(setup);                                                              \
        }                                                                                                 \
    }                                                                                                     \
    END_TEST
TEST_TRANSFORMS(float, LW_F32, , DSPComplex, DSPSplitComplex)
TEST_TRANSFORMS(double, LW_F64, D, DSPDoubleComplex, DSPDoubleSplitComplex)

START_TEST(real_rows_are_packed_and_scaled_as_apple_does)
{
    float re[] = {1, 3}, im[] = {2, 4}; /* 1, 2, 3, 4 has the spectrum 10, -2+2i, -2 */
    const DSPSplitComplex z = {re, im};
    FFTSetup setup = vDSP_create_fftsetup(2, kFFTRadix2);
    vDSP_fft_zrip(setup, &z, 1, 2, kFFTDirection_Forward);
    ck_assert(re[0] == 20 && im[0] == -4 && re[1] == -4 && im[1] == 4);
    vDSP_fft_zrip(setup, &z, 1, 2, kFFTDirection_Inverse);
    ck_assert(re[0] == 8 && im[0] == 16 && re[1] == 24 && im[1] == 32);
    im[0] = 0;
    vDSP_fft_zrip(setup, &z, 1, 0, kFFTDirection_Forward);
    ck_assert(re[0] == 16 && im[0] == 16 && re[1] == 24);
    vDSP_destroy_fftsetup(setup);
}
END_TEST

START_TEST(cosine_transforms_are_their_sums)
{
    static const size_t lengths[] = {2, 4, 6, 16, 48, 80, 422, 1920};
    static float x[LONGEST], y[LONGEST];
    const vDSP_DCT_Type kind = vDSP_DCT_II + _i % 3;
    const size_t n = lengths[_i / 3];
    vDSP_DFT_Setup setup = vDSP_DCT_CreateSetup(NULL, n, kind);
    fill(LW_F32, x, n, n);
    vDSP_DCT_Execute(setup, x, y);
    double error = 0, size = 0;
    for (size_t k = 0; k < n; k++) {
        double sum = kind == vDSP_DCT_III ? -x[0] / 2 : 0;
        for (size_t j = 0; j < n; j++)
            sum += x[j] * cos(M_PI / (double)n * ((double)j + (kind == vDSP_DCT_III ? 0 : 0.5)) *
                              ((double)k + (kind == vDSP_DCT_II ? 0 : 0.5)));
        error = hypot(error, y[k] - sum);
        size = hypot(size, sum);
    }
    ck_assert_double_lt(error, 5 * 0x1p-24 * size);
    vDSP_DCT_Execute(setup, x, x);
    ck_assert_mem_eq(x, y, n * sizeof *x);
    vDSP_DFT_DestroySetup(setup);
}
END_TEST

#define ASSERT_SAYS(words) ck_assert_msg(strstr(lw_last_error(), words), "%s", lw_last_error())

START_TEST(what_does_not_fit_is_refused_with_its_cause)
{
    ck_assert_ptr_null(vDSP_create_fftsetup(31, kFFTRadix2));
    ASSERT_SAYS("log2n is 31");
    ck_assert_ptr_null(vDSP_DFT_zrop_CreateSetup(NULL, 15, vDSP_DFT_FORWARD));
    ASSERT_SAYS("is 15, and must be even");
    ck_assert_ptr_null(vDSP_DFT_zop_CreateSetupD(NULL, (vDSP_Length)-1, vDSP_DFT_FORWARD));
    ck_assert_ptr_null(vDSP_DFT_zop_CreateSetup(NULL, 0, vDSP_DFT_FORWARD));
    ck_assert_ptr_null(vDSP_DFT_zop_CreateSetup(NULL, 8, 0));
    ASSERT_SAYS("direction is 0");
    ck_assert_ptr_null(vDSP_DCT_CreateSetup(NULL, 16, 1));
    ASSERT_SAYS("type is 1");

    float x[] = {1, 2, 3, 4};
    FFTSetup setup = vDSP_create_fftsetup(0, kFFTRadix2);
    vDSP_DFT_Setup cosines = vDSP_DCT_CreateSetup(NULL, 2, vDSP_DCT_II);
    vDSP_fft_zip(setup, &(DSPSplitComplex){x, x + 2}, 1, 1, kFFTDirection_Forward);
    ASSERT_SAYS("created for at most 0");
    vDSP_DFT_Execute(cosines, x, x + 2, x, x + 2);
    ASSERT_SAYS("of a DCT");
    vDSP_DCT_Execute(NULL, x, x);
    ASSERT_SAYS("null");
    ck_assert(x[0] == 1 && x[1] == 2 && x[2] == 3 && x[3] == 4);
    vDSP_destroy_fftsetup(setup), vDSP_destroy_fftsetup(NULL);
    vDSP_DFT_DestroySetup(cosines), vDSP_DFT_DestroySetup(NULL);
}
END_TEST

typedef struct user {
    FFTSetup setup;
    float x[2 * LONGEST], y[2 * LONGEST], again[2 * LONGEST];
    bool varied;
} user;

static void *use_setup(void *context)
{
    user *u = context;
    for (int i = 0; i < 50; i++) {
        float *y = i == 0 ? u->y : u->again;
        vDSP_fft_zop(u->setup, &(DSPSplitComplex){u->x, u->x + 1}, 2, &(DSPSplitComplex){y, y + 1}, 2,
                     MOST_BITS, kFFTDirection_Forward);
        u->varied |= memcmp((void *)y, (void *)u->y, sizeof u->y) != 0;
    }
    return NULL;
}

START_TEST(threads_share_a_setup)
{
    static user users[THREADS];
    pthread_t threads[THREADS];
    FFTSetup setup = vDSP_create_fftsetup(MOST_BITS, kFFTRadix2);
    for (int i = 0; i < THREADS; i++) {
        users[i].setup = setup;
        fill(LW_F32, users[i].x, LENGTH(users[i].x), (uint64_t)i);
        ck_assert_int_eq(pthread_create(&threads[i], NULL, use_setup, &users[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert(!users[i].varied);
        assert_transformed(LW_F32, false, false, LONGEST, users[i].x, users[i].y);
    }
    vDSP_destroy_fftsetup(setup);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("vDSP's transforms");
    TCase *tests = add_case(suite, "transforms");
    tcase_add_loop_test(tests, float_powers_of_two_have_the_bits_of_programs, 0, 4);
    tcase_add_loop_test(tests, double_powers_of_two_have_the_bits_of_programs, 0, 4);
    tcase_add_loop_test(tests, float_dfts_have_the_bits_of_programs, 0, 4);
    tcase_add_loop_test(tests, double_dfts_have_the_bits_of_programs, 0, 4);
    tcase_add_test(tests, real_rows_are_packed_and_scaled_as_apple_does);
    tcase_add_loop_test(tests, cosine_transforms_are_their_sums, 0, 3 * 8);
    tcase_add_test(tests, what_does_not_fit_is_refused_with_its_cause);
    tcase_add_test(tests, threads_share_a_setup);
    return suite;
}
