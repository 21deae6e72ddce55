#include "text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

size_t character_length(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) {
        return 0;
    }
    const size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t k = 1; k < length; k++) {
        if ((bytes[k] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[k] & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code < least[length] || code > 0x10ffff || is_surrogate ? 0 : length;
}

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
        const size_t length = character_length(at);
        if (length == 0 || is_control((const unsigned char *)at)) {
            fprintf(stream, "\\x%02x", (unsigned char)*at++);
        } else {
            fwrite(at, 1, length, stream);
            at += length;
        }
    }
}
