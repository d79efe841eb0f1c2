/* The public header, as another program would use it. */
#include "unit.h"

#include <cuwhy.h>
#include <string.h>

#define LIBRARY FIXTURES "/12.4-52_p52_61_p61_70_p70.so"

TEST(a_failure_comes_with_its_cause_and_error)
{
    cuwhy_report *report = cuwhy_check(LIBRARY, "RTX 3090", "12.2");
    assert_string_equal(cuwhy_report_verdict(report), "fails");
    assert_string_equal(cuwhy_report_cause(report), "ptx-newer-than-driver");
    assert_int_equal(cuwhy_report_error(report), 222);
    cuwhy_report_free(report);
}

TEST(a_pass_has_no_finding)
{
    cuwhy_report *report = cuwhy_check(LIBRARY, "7.5", NULL);
    assert_string_equal(cuwhy_report_verdict(report), "runs");
    assert_null(cuwhy_report_summary(report));
    cuwhy_report_free(report);
}

TEST(bad_arguments_are_unknown_with_a_reason)
{
    const char *cases[][3] = {{"/no/such/file", "8.6", "no such file"},
                              {LIBRARY, "RTX 6000", "ambiguous"},
                              {LIBRARY, NULL, "needed"}};
    for (size_t i = 0; i < 3; i++) {
        cuwhy_report *report = cuwhy_check(cases[i][0], cases[i][1], NULL);
        assert_string_equal(cuwhy_report_verdict(report), "unknown");
        assert_non_null(strstr(cuwhy_report_summary(report), cases[i][2]));
        cuwhy_report_free(report);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_comes_with_its_cause_and_error),
        cmocka_unit_test(a_pass_has_no_finding),
        cmocka_unit_test(bad_arguments_are_unknown_with_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
