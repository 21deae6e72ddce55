#include "report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *field(outcome result, const char *name)
{
    assert_succeeds(result);
    const char *lines = text("\n%s", result.out), *start = text("\n%s = ", name);
    assert_contains(lines, start);
    const char *value = strstr(lines, start) + strlen(start);
    assert_null(strstr(value, start));
    return text("%.*s", (int)strcspn(value, "\n"), value);
}

double number(outcome result, const char *name)
{
    char *end;
    const double value = strtod(field(result, name), &end);
    assert_true(isfinite(value) && (*end == '\0' || *end == ' '));
    return value;
}

void assert_known_value(outcome result)
{
    assert_string_equal(field(result, "iterations"), "50");
    assert_true(fabs(number(result, "r.r") / 10582.4076 - 1) < 1e-6);
    assert_true(fabs(number(result, "true residual") / sqrt(10582.4076 / (64 * 64 * 64)) - 1) < 1e-5);
}

void assert_same_bits(outcome result, outcome expected)
{
    assert_string_equal(field(result, "iterations"), field(expected, "iterations"));
    assert_string_equal(field(result, "r.r"), field(expected, "r.r"));
    assert_string_equal(field(result, "true residual"), field(expected, "true residual"));
    assert_string_equal(field(result, "checksum"), field(expected, "checksum"));
}
