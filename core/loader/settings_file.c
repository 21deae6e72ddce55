#include "settings_file.h"

#include "support/errors.h"
#include "support/text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LONGEST_UTF16_CHARACTER 4

/* Copies the file as UTF-8, which takes at most twice its size, and moves `*to` past it. PowerShell writes UTF-16. */
static rq_status copy_as_utf8(const char *path, char *bytes, size_t size, char **to, rq_error *error)
{
    if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0)) {
        *to = mempcpy(*to, bytes, size);
        return RQ_OK;
    }
    iconv_t converter = iconv_open("UTF-8//IGNORE", "UTF-16"); /* It leaves out half a character. */
    if ((intptr_t)converter == -1) {
        return rq_fail(error, errno == ENOMEM ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_UNSUPPORTED,
                       "cannot convert %s from UTF-16 (%s): save it as UTF-8", path, strerror(errno));
    }
    size_t room = 2 * size;
    iconv(converter, &bytes, &size, to, &room);
    iconv_close(converter);
    if (size >= LONGEST_UTF16_CHARACTER) {
        return invalid_argument(error, "%s is not valid UTF-16: save it as UTF-8", path);
    }
    return RQ_OK;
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

rq_status settings_file_parse(const char *path, char *bytes, size_t size, settings_visitor visit, void *context,
                              rq_error *error)
{
    char *text = calloc(2 * size + 1, 1);
    if (!text) {
        return out_of_memory(error, "the settings");
    }
    char *end = text;
    rq_status status = copy_as_utf8(path, bytes, size, &end, error);
    if (status == RQ_OK && text + strlen(text) != end) {
        status = invalid_argument(error, "%s holds a zero byte: save it as plain UTF-8 text", path);
    }
    if (status == RQ_OK) {
        status = parse_lines(path, text, visit, context, error);
    }
    free(text);
    return status;
}
