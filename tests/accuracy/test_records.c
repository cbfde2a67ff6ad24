/* The published evidence describes today's code. */
#include "accuracy/records.h"
#include "accuracy/samples.h"
#include "support/suite.h"
#include <stdlib.h>

static void assert_record(const subject *s)
{
    const char *op = s->row->info.name, *type = lw_type_name(s->type);
    record r;
    ck_assert_msg(read_record(s, &r) && r.digest == results_digest(s),
                  "the record of %s %s is missing or out of date: run `sweep --stale --record --table`", type,
                  op);
    bool can_be_exhaustive = s->row->info.input_count == 1 && s->type != LW_F64;
    ck_assert_msg(can_be_exhaustive ? r.verdict.count == (uint64_t)1 << input_bits(s)
                                    : r.verdict.count >= 10000000,
                  "%s %s was swept on too few inputs", type, op);
    ck_assert_double_le(r.verdict.error, bound_of(s));

    subject each = *s;
    for (size_t k = 0; (each.isa = lw_isa_at(k)); k++) {
        trial worst = r.verdict.worst;
        run_trials(&each, 1, &worst);
        double error = error_of(&each, &worst);
        ck_assert_msg(error <= bound_of(s) && fabs(error - r.verdict.error) < 1e-5, "%s: %g ULP, not %g: %s",
                      each.isa->name, error, r.verdict.error, trial_text(s, &worst).chars);
    }
}

START_TEST(the_record_is_current_and_its_worst_input_gives_its_error)
{
    subject s = {lw_public_op(_i), LW_F16, lw_best_isa()};
    for (; s.row && s.type <= LW_F64 && lw_op_takes(s.row, s.type); s.type++)
        assert_record(&s);
}
END_TEST

START_TEST(the_docs_hold_the_table_of_the_records)
{
    char *table = NULL, *page = NULL;
    size_t size = 0, capacity = 0;
    FILE *file = open_memstream(&table, &size);
    ck_assert_ptr_nonnull(file);
    print_table(file);
    ck_assert_int_eq(fclose(file), 0);

    file = fopen(SOURCE_DIR "/docs/accuracy.md", "r");
    ck_assert_ptr_nonnull(file);
    ck_assert_int_gt(getdelim(&page, &capacity, 0, file), 0);
    ck_assert_int_eq(fclose(file), 0);
    ck_assert_msg(strstr(page, table), "docs/accuracy.md is out of date: run `sweep --table`");
    free(page);
    free(table);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("records");
    TCase *records = add_case(suite, "records");
    tcase_add_loop_test(records, the_record_is_current_and_its_worst_input_gives_its_error, 1, LW_ID_sum);
    tcase_add_test(records, the_docs_hold_the_table_of_the_records);
    return suite;
}
