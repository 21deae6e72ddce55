#include "json.h"

#include "support/json_quote.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void begin_value(json *out, const char *key)
{
    if (out->depth > 0) {
        printf("%s\n%*s", out->needs_comma ? "," : "", 2 * out->depth, "");
    }
    if (key) {
        printf("\"%s\": ", key);
    }
    out->needs_comma = true;
}

void json_open(json *out, const char *key, char bracket)
{
    begin_value(out, key);
    putchar(bracket);
    out->depth++;
    out->needs_comma = false;
}

void json_close(json *out, char bracket)
{
    out->depth--;
    if (out->needs_comma) {
        printf("\n%*s", 2 * out->depth, "");
    }
    printf("%c%s", bracket, out->depth == 0 ? "\n" : "");
    out->needs_comma = true;
}

static void print_piece(void *stream, const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, stream);
}

void json_print_string(const char *value)
{
    json_quote(value, print_piece, stdout);
}

void json_string(json *out, const char *key, const char *value)
{
    begin_value(out, key);
    if (value) {
        json_print_string(value);
    } else {
        fputs("null", stdout);
    }
}

void json_list(json *out, const char *key, char *list, const char *separators)
{
    json_open(out, key, '[');
    char *rest = NULL;
    for (const char *item = strtok_r(list, separators, &rest); item; item = strtok_r(NULL, separators, &rest)) {
        json_string(out, NULL, item);
    }
    json_close(out, ']');
}

void json_integer(json *out, const char *key, int64_t value)
{
    begin_value(out, key);
    printf("%" PRId64, value);
}

void json_boolean(json *out, const char *key, bool value)
{
    begin_value(out, key);
    fputs(value ? "true" : "false", stdout);
}
