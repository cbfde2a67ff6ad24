#include "lengths.h"
#include "certify.h"
#include "support/suite.h"

void assert_same_bits(const batch *b, lw_device *reference, lw_device *device)
{
    tally total = {0};
    comparison c = {.batch = b, .reference = reference, .device = device, .report = stdout, .tally = &total};
    exit_status status = compare_samples(&c);
    /* min and max refuse an empty row. */
    for (int length = b->reduces; length <= 130 && status == SUCCESS; length++)
        status = compare_on(&c, (sample){SAMPLE_MODERATE + length % 3, (uint64_t)length << 20},
                            1 + 2 * b->reduces, length, length % 17);
    comparison_free(&c);
    ck_assert_int_eq(status, SUCCESS);
    ck_assert_msg(total.compared > 0 && total.mismatches == 0, "%s %s and its batch: %llu mismatches",
                  lw_type_name(b->type), b->results[0].label, (unsigned long long)total.mismatches);
}
