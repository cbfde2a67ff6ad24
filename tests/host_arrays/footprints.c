/* Finding a view in the packed copy of another, against a look at every element. */
#include "opencl/staging/packing.h"
#include "support/random.h"
#include "support/suite.h"

enum { LENGTH = 4096, MOST_ELEMENTS = 6 * 6 * 6, TRIALS = 20000 };

static int32_t numbers[LENGTH]; /* each is its own position */
static uint64_t seed = 1;

static void count_numbers(void)
{
    for (int i = 0; i < LENGTH; i++)
        numbers[i] = i;
}

static lw_array draw_view(void)
{
    static const int strides[] = {0, 1, 1, -1, 2, 3, -4, 6, 7, 12, -36, 40};
    lw_array view = lw_array_nd(LW_I32, numbers, random_below(&seed, 4), (int64_t[]){1, 1, 1});
    view.offset = (LENGTH / 2 + random_below(&seed, 8)) * (int64_t)sizeof *numbers;
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = 1 + random_below(&seed, 6);
        view.strides[axis] = strides[random_below(&seed, sizeof strides / sizeof *strides)];
    }
    return view;
}

static int32_t element(const lw_array *view, int64_t index)
{
    const int32_t *at = (const int32_t *)((const char *)view->data + view->offset);
    for (int axis = view->rank - 1; axis >= 0; index /= view->shape[axis--])
        at += index % view->shape[axis] * view->strides[axis];
    return *at;
}

/* If it is found, each of its elements is where it is said to be. */
static bool is_found(const lw_array *part, const lw_array *whole)
{
    int32_t packed[MOST_ELEMENTS];
    lw_host_view outer = lw_host_view_of_array(whole), inner = lw_host_view_of_array(part);
    lw_host_view footprint = lw_footprint(&outer);
    ck_assert_int_le(lw_host_view_count(&footprint), lw_array_count(whole));
    lw_pack(&footprint, 0, lw_host_view_count(&footprint), packed);
    lw_plan_operand place;
    if (!lw_find_in_footprint(&footprint, &inner, &place))
        return false;
    lw_array copy = *part;
    copy.data = packed;
    copy.offset = place.offset;
    for (int axis = 0; axis < copy.rank; axis++)
        copy.strides[axis] = place.strides[axis];
    for (int64_t i = 0; i < lw_array_count(part); i++)
        if (element(&copy, i) != element(part, i))
            ck_abort_msg("element %d is misplaced", (int)i);
    return true;
}

START_TEST(a_view_that_is_found_has_the_same_elements)
{
    count_numbers();
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        lw_array whole = draw_view(), part = draw_view();
        found += is_found(&part, &whole) && lw_array_count(&part) > 1;
    }
    ck_assert_int_gt(found, TRIALS / 100);
}
END_TEST

static lw_array draw_slice(lw_array array)
{
    for (int axis = 0; axis < array.rank; axis++) {
        int step = (1 + random_below(&seed, 2)) * (random_below(&seed, 3) ? 1 : -1);
        assert_ok(lw_array_slice(&array, axis, random_below(&seed, (int)array.shape[axis]),
                                 step > 0 ? INT64_MAX : INT64_MIN, step, &array));
    }
    if (random_below(&seed, 2))
        assert_ok(lw_array_permute(&array, NULL, &array));
    return array;
}

START_TEST(a_slice_of_an_array_is_found_in_it)
{
    count_numbers();
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        lw_array whole = draw_slice(lw_array_nd(LW_I32, numbers, 3, (int64_t[]){5, 6, 6}));
        lw_array part = draw_slice(whole);
        ck_assert(is_found(&part, &whole));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("footprints");
    TCase *tests = add_case(suite, "footprints");
    tcase_add_test(tests, a_view_that_is_found_has_the_same_elements);
    tcase_add_test(tests, a_slice_of_an_array_is_found_in_it);
    return suite;
}
