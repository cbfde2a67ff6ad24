/* The overlap test against marking every byte. */
#include "array/overlap.h"
#include "support/random.h"
#include "support/suite.h"

enum { BYTES = 4096 };

static lw_array random_view(uint64_t *seed)
{
    lw_array view = {.type = LW_U8 + random_below(seed, 4), .rank = random_below(seed, 4)};
    view.offset = BYTES / 2 + random_below(seed, 8) * (int64_t)lw_type_size(view.type);
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = 1 + random_below(seed, 5);
        view.strides[axis] = random_below(seed, 31) - 15;
    }
    return view;
}

/* Whether any of the view's bytes was marked already. */
static bool mark(const lw_array *view, int axis, int64_t offset, bool *marks, bool only_look)
{
    int64_t size = (int64_t)lw_type_size(view->type);
    bool met = false;
    for (int64_t i = 0; axis < view->rank && i < view->shape[axis]; i++)
        met |= mark(view, axis + 1, offset + i * view->strides[axis] * size, marks, only_look);
    for (int64_t byte = offset; axis == view->rank && byte < offset + size; byte++) {
        met |= marks[byte];
        marks[byte] |= !only_look;
    }
    return met;
}

static bool may_overlap(const lw_array *a, const lw_array *b)
{
    lw_region in_a = {0}, in_b = {0};
    lw_view_check_layout(a, &in_a.bytes);
    lw_view_check_layout(b, &in_b.bytes);
    return lw_may_overlap(a, &in_a, b, &in_b);
}

START_TEST(small_views_are_judged_exactly)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 50000; trial++) {
        lw_array a = random_view(&seed), b = random_view(&seed);
        bool marks[BYTES] = {0}, repeats = mark(&a, 0, a.offset, marks, false);
        if (lw_may_overlap_itself(&a) != repeats || may_overlap(&a, &b) != mark(&b, 0, b.offset, marks, true))
            ck_abort_msg("trial %d is judged wrongly", trial);
    }
}
END_TEST

START_TEST(slices_of_a_huge_array_are_known_to_be_apart)
{
    lw_array whole = lw_array_nd(LW_F16, NULL, 3, (int64_t[]){100003, 50021, 130}), a, b;
    for (int axis = 0; axis < 3; axis++) {
        assert_ok(lw_array_slice(&whole, axis, 0, INT64_MAX, 2, &a));
        assert_ok(lw_array_slice(&whole, axis, 1, INT64_MAX, 2, &b));
        ck_assert_msg(!may_overlap(&a, &b) && !lw_may_overlap_itself(&a), "interleaved along axis %d", axis);
        assert_ok(lw_array_slice(&whole, axis, 0, 64, 1, &a));
        assert_ok(lw_array_slice(&whole, axis, 64, INT64_MAX, 1, &b));
        ck_assert_msg(!may_overlap(&a, &b), "side by side along axis %d", axis);
        assert_ok(lw_array_permute(&b, NULL, &b));
        ck_assert(may_overlap(&b, &whole) && !lw_may_overlap_itself(&b));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("overlap");
    TCase *tests = add_case(suite, "overlap");
    tcase_add_test(tests, small_views_are_judged_exactly);
    tcase_add_test(tests, slices_of_a_huge_array_are_known_to_be_apart);
    return suite;
}
