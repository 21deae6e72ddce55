#include "settings_file.h"

#include "support/errors.h"
#include "support/text.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static char *put_utf8(char *to, uint32_t point)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    const int trailing = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *to++ = (char)(leads[trailing] | point >> (6 * trailing));
    for (int k = trailing - 1; k >= 0; k--) {
        *to++ = (char)(0x80 | (point >> (6 * k) & 0x3f));
    }
    return to;
}

static uint32_t utf16_unit(const unsigned char *bytes, size_t at)
{
    const bool big_endian = bytes[0] == 0xfe;
    return (uint32_t)bytes[at + !big_endian] << 8 | bytes[at + big_endian];
}

/* Copies the file as UTF-8, which takes at most twice its size, and returns the end. PowerShell writes UTF-16. */
static char *decode(const unsigned char *bytes, size_t size, char *to)
{
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0)) {
        return mempcpy(to, bytes, size);
    }
    for (size_t at = 2; at + 2 <= size; at += 2) {
        uint32_t point = utf16_unit(bytes, at);
        if (point >> 10 == 0x36 && at + 4 <= size && utf16_unit(bytes, at + 2) >> 10 == 0x37) {
            at += 2;
            point = 0x10000 + ((point & 0x3ff) << 10 | (utf16_unit(bytes, at) & 0x3ff));
        }
        to = put_utf8(to, point);
    }
    return to;
}

static bool is_comment_or_blank(const char *text)
{
    return *text == '\0' || *text == '#' || *text == ';';
}

/* Leaves what the quotes hold or, with none, what comes before a comment. A path may hold a '#'. */
static rq_status cut_value(char **value, rq_error *error)
{
    char *start = text_trim(*value);
    const char *mark = text_closing_quote(start);
    if (!mark) {
        char *end = start;
        while (*end && !(is_comment_or_blank(end) && (end == start || end[-1] == ' ' || end[-1] == '\t'))) {
            end++;
        }
        *end = '\0';
        *value = text_trim(start);
        return RQ_OK;
    }
    char *end = strstr(start + strlen(mark), mark);
    if (!end || !is_comment_or_blank(text_trim(end + strlen(mark)))) {
        return invalid_argument(error, "%.200s is not quoted as a whole: put one pair of quotes around it", start);
    }
    *end = '\0';
    *value = text_trim(start + strlen(mark));
    return RQ_OK;
}

static rq_status parse_line(char *line, size_t number, settings_visitor visit, void *context, rq_error *error)
{
    while (text_starts_with(line, BYTE_ORDER_MARK)) { /* Files that were joined have one on later lines too. */
        line += strlen(BYTE_ORDER_MARK);
    }
    line = text_trim(line);
    if (is_comment_or_blank(line)) {
        return RQ_OK;
    }
    char *value = strchr(line, '=');
    if (!value) {
        return invalid_argument(error, "\"%.200s\" is not a setting: write `key = value`, or start a comment with #",
                                line);
    }
    *value++ = '\0';
    RQ_TRY(cut_value(&value, error));
    return visit(context, number, text_unquote(line), value, error);
}

static rq_status parse_lines(const char *path, char *line, settings_visitor visit, void *context, rq_error *error)
{
    for (size_t number = 1; *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
        *end = '\0';
        const rq_status status = parse_line(line, number, visit, context, error);
        if (status != RQ_OK) {
            error_prefix(error, "%s:%zu", path, number);
            return status;
        }
        line = next;
    }
    return RQ_OK;
}

rq_status settings_file_parse(const char *path, const char *bytes, size_t size, settings_visitor visit, void *context,
                              rq_error *error)
{
    char *text = malloc(2 * size + 1);
    if (!text) {
        return out_of_memory(error, "the settings");
    }
    char *end = decode((const unsigned char *)bytes, size, text);
    *end = '\0';
    rq_status status = RQ_ERROR_INVALID_ARGUMENT;
    if (text + strlen(text) == end) {
        status = parse_lines(path, text, visit, context, error);
    } else {
        rq_describe(error, "%s holds a zero byte: save it as plain UTF-8 text", path);
    }
    free(text);
    return status;
}
