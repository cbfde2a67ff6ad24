/* A bad index in a call that only enqueues is reported, once, by the next call that waits. */
#include "support/evaluate.h"

enum { EXTENT = 4, GUARD = 77 };

static lw_device *device;
static lw_program *program;
static lw_array memory; /* the table, between two guards */

static void set_up(void)
{
    if (!(device = open_test_opencl()))
        return;
    assert_ok(lw_program_compile(device, "x = index_add(x, i, x[i])", &program));
    assert_ok(lw_array_upload(device, &F32S("", GUARD, 1, 2, 3, 4, GUARD).array, &memory));
}

static void tear_down(void)
{
    lw_array_free(&memory);
    lw_program_release(program);
    lw_device_close(device);
}

/* Each of the indices in a call of its own. */
static void enqueue(const int32_t *indices, int count)
{
    lw_binding x = {.name = "x"}, i = {.name = "i"};
    lw_array host = lw_array_1d(LW_I32, indices, count), all;
    assert_ok(lw_array_upload(device, &host, &all));
    assert_ok(lw_array_slice(&memory, 0, 1, 1 + EXTENT, 1, &x.array));
    for (int k = 0; k < count; k++) {
        assert_ok(lw_array_slice(&all, 0, k, k + 1, 1, &i.array));
        assert_ok(lw_program_run(program, INPUTS(x, i), &x, 1, NULL));
    }
    lw_array_free(&all);
}

START_TEST(finish_reports_the_first_bad_index)
{
    if (!device)
        return;
    enqueue((const int32_t[]){0, 4, 1, -5}, 4);
    assert_fails(lw_device_finish(device), LW_ERR_INDEX,
                 "index 4 is out of range for an axis of 4, in an earlier call");
    assert_ok(lw_device_finish(device));
    assert_gives(device, "m", INPUTS({"m", memory}), "f32 (6,) 77 2 4 3 4 77");
}
END_TEST

START_TEST(a_download_reports_it_and_writes_nothing)
{
    if (!device)
        return;
    float seen[EXTENT + 2] = {0};
    lw_array host = lw_array_1d(LW_F32, seen, EXTENT + 2);
    enqueue((const int32_t[]){-5}, 1);
    assert_fails(lw_array_download(device, &memory, &host), LW_ERR_INDEX, "index -5");
    ck_assert(seen[0] == 0);
    assert_ok(lw_array_download(device, &memory, &host));
    ck_assert(seen[0] == GUARD);
    enqueue((const int32_t[]){9}, 1); /* closing the device frees what nobody asked for */
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("deferred checks");
    TCase *tests = add_case(suite, "opencl");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, finish_reports_the_first_bad_index);
    tcase_add_test(tests, a_download_reports_it_and_writes_nothing);
    return suite;
}
