#include "json_quote.h"

#include "utf8.h"

#include <stdio.h>

/* The bytes at the start of a string that need no escape. */
static size_t plain_size(const char *string)
{
    const char *end = string;
    while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\') {
        const size_t size = utf8_character_size(end);
        if (size == 0) {
            break;
        }
        end += size;
    }
    return (size_t)(end - string);
}

static void write_escape(unsigned char byte, json_sink sink, void *destination)
{
    char escape[sizeof "\\ufffd"];
    int size = 0;
    if (byte == '"' || byte == '\\') {
        size = snprintf(escape, sizeof escape, "\\%c", byte);
    } else {
        size = snprintf(escape, sizeof escape, "\\u%04x", byte < ' ' ? byte : 0xfffdU);
    }
    sink(destination, escape, (size_t)size);
}

void json_quote(const char *string, json_sink sink, void *destination)
{
    sink(destination, "\"", 1);
    while (*string) {
        const size_t size = plain_size(string);
        sink(destination, string, size);
        string += size;
        if (*string) {
            write_escape((unsigned char)*string++, sink, destination);
        }
    }
    sink(destination, "\"", 1);
}
