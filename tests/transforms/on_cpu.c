/* A row's bits do not depend on how the CPU gets to it, and its plans stay within their bounds. */
#include "cpu/cpu_device.h"
#include "cpu/transform/plan.h"
#include "support/random.h"
#include "transforms/cases.h"
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_SUBJECTS = 8, THREADS = 4 };

static lw_type type_of(int i) { return i < 3 ? LW_F32 : LW_F64; }

START_TEST(bits_do_not_depend_on_the_instruction_set_or_the_layout)
{
    transformer subjects[MOST_SUBJECTS];
    size_t count = 0;
    for (; cpu_selector_at(count); count++)
        open_transformer(&subjects[count], open_test_cpu(cpu_selector_at(count), 1), type_of(_i), _i % 3);
    for (uint64_t seed = 0; seed < (full_mode() ? 4000 : 200); seed++) {
        transform t = random_transform(type_of(_i), _i % 3, seed % 16 ? 6000 : 40000, seed);
        check_layouts(subjects, count, &t, seed + 10000 * (uint64_t)_i);
    }
    close_all(subjects, count);
}
END_TEST

START_TEST(bits_do_not_depend_on_threads)
{
    static const int64_t shapes[][3] = {
        {1, 1, 1 << 18}, {1, 2, 70001}, {3, 150, 400}, {1, 1, 3 * 3 * 5 * 7 * 7 * 7 * 11}};
    transformer subjects[2];
    for (int i = 0; i < 2; i++)
        open_transformer(&subjects[i], open_test_cpu("cpu", i ? 3 : 1), type_of(_i), _i % 3);
    for (size_t i = 0; i < COUNT(shapes); i++)
        check_layouts(subjects, 2,
                      &(transform){type_of(_i), _i % 3, {shapes[i][0], shapes[i][1], shapes[i][2]}},
                      i + 10 * (uint64_t)_i);
    close_all(subjects, 2);
}
END_TEST

/* ---- Prepared calls ---- */

START_TEST(no_shorter_length_takes_more_than_is_set_aside)
{
    static const int64_t widths[] = {1, 2, 4, 8, 12, 16, 64};
    const lw_transform_unit unit = {NULL, widths[_i], _i % 2 ? 8 : 4};
    lw_transform_sizes before[2] = {{0}};
    for (int64_t n = 1; n <= LW_LONGEST_TRANSFORM; n += n < 20000 ? 1 : n / 300) {
        for (int is_real = 0; is_real < 2; is_real++) {
            lw_transform_sizes own = lw_transform_sizes_of(&unit, n, is_real);
            lw_transform_sizes limits = lw_transform_size_limits(&unit, n, is_real);
            expect(own.plan <= limits.plan && own.work <= limits.work, "%" PRId64 " takes more", n);
            expect(before[is_real].plan <= limits.plan && before[is_real].work <= limits.work,
                   "the limits fall at %" PRId64, n);
            before[is_real] = limits;
        }
    }
}
END_TEST

START_TEST(a_reserved_kernel_takes_any_shorter_length_in_its_own_memory)
{
    enum { LONGEST = 1500 };
    transformer subjects[2], *prepared = &subjects[1];
    for (int i = 0; i < 2; i++)
        open_transformer(&subjects[i], open_test_cpu("cpu", 1), type_of(_i), _i % 3);
    const size_t bytes = prepared->runner->scratch_size(prepared->kernel, LONGEST, 0);
    const guarded scratch = guarded_alloc(bytes);
    prepared->submission =
        (lw_submission){.scratch = against_guard(scratch, bytes, true), .scratch_size = bytes};
    assert_ok(prepared->runner->reserve(prepared->kernel, LONGEST));
    for (uint64_t seed = 0; seed < 100; seed++) {
        transform t = random_transform(type_of(_i), _i % 3, LONGEST, seed);
        check_layouts(subjects, 2, &t, seed);
    }
    ck_assert_uint_eq(lw_cpu_transform_plans(prepared->device)->bytes, 0);
    ck_assert_ptr_null(lw_cpu_runner(prepared->device)->spare);
    close_all(subjects, 2);
    guarded_free(scratch);
}
END_TEST

START_TEST(a_length_above_the_longest_is_refused)
{
    transformer subject;
    float one[2] = {0};
    const side repeated = {(char *)one, LW_MEMORY_HOST, {0, 1}, {0}};
    open_transformer(&subject, open_test_cpu("cpu", 1), LW_F32, LW_TRANSFORM_COMPLEX);
    const transform t = {LW_F32, LW_TRANSFORM_COMPLEX, {1, 1, LW_LONGEST_TRANSFORM + 1}};
    assert_fails(try_transform(&subject, &t, &repeated, &repeated), LW_ERR_UNSUPPORTED, "2^30");
    close_all(&subject, 1);
}
END_TEST

/* ---- What threads share ---- */

static void in_threads(void *work(void *), void *shared)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, shared), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void *use_many_lengths(void *device)
{
    transformer subjects[2];
    open_transformer(&subjects[0], open_test_cpu("cpu", 1), LW_F32, LW_TRANSFORM_COMPLEX);
    open_transformer(&subjects[1], device, LW_F32, LW_TRANSFORM_COMPLEX);
    for (uint64_t i = 0; i < 400; i++)
        check_layouts(subjects, 2,
                      &(transform){LW_F32, LW_TRANSFORM_COMPLEX, {1, 1, 100 + (int64_t)(i * i % 101)}}, i);
    close_transformer(&subjects[1]);
    close_all(subjects, 1);
    return NULL;
}

START_TEST(threads_share_a_device_with_more_lengths_than_it_keeps)
{
    lw_device *device = open_test_cpu("cpu", 1);
    in_threads(use_many_lengths, device);
    lw_device_close(device);
}
END_TEST

static size_t bytes_alive;

static void destroy_item(lw_shelved *item)
{
    bytes_alive -= item->bytes;
    free(item);
}

START_TEST(a_shelf_keeps_what_fits_and_frees_the_rest)
{
    static lw_shelf shelf;
    uint64_t state = 1;
    for (uint64_t key = 1; key < 1000; key++) {
        lw_shelved *item = malloc(sizeof *item);
        const size_t bytes = (size_t)1 << random_below(&state, 30);
        *item = (lw_shelved){key, bytes, destroy_item};
        bytes_alive += bytes;
        lw_shelf_add(&shelf, item);
        ck_assert_uint_le(bytes_alive, LW_SHELF_BYTES);
        item = lw_shelf_take(&shelf, key);
        ck_assert((item && item->key == key) == (bytes <= LW_SHELF_BYTES));
        ck_assert_ptr_null(lw_shelf_take(&shelf, key));
        if (item)
            lw_shelf_return(&shelf, item);
    }
    lw_shelf_clear(&shelf);
    ck_assert_uint_eq(bytes_alive, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("transforms on the CPU");
    TCase *bits = add_case(suite, "bits"), *plans = add_case(suite, "plans");
    tcase_add_loop_test(bits, bits_do_not_depend_on_the_instruction_set_or_the_layout, 0, 6);
    tcase_add_loop_test(bits, bits_do_not_depend_on_threads, 0, 6);
    tcase_add_loop_test(plans, no_shorter_length_takes_more_than_is_set_aside, 0, 7);
    tcase_add_loop_test(plans, a_reserved_kernel_takes_any_shorter_length_in_its_own_memory, 0, 6);
    tcase_add_test(plans, a_length_above_the_longest_is_refused);
    tcase_add_test(plans, threads_share_a_device_with_more_lengths_than_it_keeps);
    tcase_add_test(plans, a_shelf_keeps_what_fits_and_frees_the_rest);
    return suite;
}
