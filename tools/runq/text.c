#include "text.h"

#include "support/utf8.h"

#include <stdarg.h>
#include <stdbool.h>

static bool is_control(const unsigned char *bytes)
{
    return (bytes[0] < ' ' && bytes[0] != '\n') || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

void print_safely(FILE *stream, const char *format, ...)
{
    char text[8192];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    for (const char *at = text; *at;) {
        const size_t length = utf8_character_size(at);
        if (length == 0 || is_control((const unsigned char *)at)) {
            fprintf(stream, "\\x%02x", (unsigned char)*at++);
        } else {
            fwrite(at, 1, length, stream);
            at += length;
        }
    }
}
