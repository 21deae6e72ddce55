#include "json_check.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define DIGITS "0123456789"

typedef struct walk {
    const char *at, *wanted;
    char *string; /* Room for the longest. */
    bool found;
} walk;

/* Whether the C library takes a text as UTF-8, and then whether it has control characters, if those matter. */
static bool is_utf8(const char *text, bool controls_matter)
{
    static locale_t utf8;
    utf8 = utf8 ? utf8 : newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    mbstate_t state = {0};
    for (wchar_t code = 0; *text;) {
        const size_t length = mbrtowc(&code, text, 4, &state);
        const bool is_control = (code < ' ' && code != '\n') || (code >= 0x7f && code < 0xa0);
        if (length > 4 || code > 0x10ffff || (controls_matter && is_control)) {
            break;
        }
        text += length;
    }
    uselocale(before);
    return *text == '\0';
}

bool is_printable(const char *text)
{
    return is_utf8(text, true);
}

static bool take(walk *json, const char *word)
{
    json->at += strspn(json->at, " \t\r\n");
    const bool is_next = strncmp(json->at, word, strlen(word)) == 0;
    json->at += is_next ? strlen(word) : 0;
    return is_next;
}

static bool take_escape(walk *json, char *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = *json->at ? strchr(letters, *json->at++) : NULL;
    if (letter) {
        *out = meanings[letter - letters];
        return true;
    }
    if (json->at[-1] != 'u' || strspn(json->at, DIGITS "abcdefABCDEF") < 4) {
        return false;
    }
    char digits[5] = "";
    const long code = strtol(memcpy(digits, json->at, 4), NULL, 16);
    *out = (char)(code < 0x80 ? code : '?');
    json->at += 4;
    return true;
}

/* Starts after the opening quote. */
static bool take_string(walk *json)
{
    char *end = json->string;
    for (; *json->at != '"'; end++) {
        *end = *json->at++;
        if ((unsigned char)*end < ' ' || (*end == '\\' && !take_escape(json, end))) {
            return false;
        }
    }
    *end = '\0';
    json->at++;
    json->found |= json->wanted && strstr(json->string, json->wanted);
    return true;
}

static bool take_digits(walk *json)
{
    const size_t count = strspn(json->at, DIGITS);
    json->at += count;
    return count > 0;
}

static bool take_number(walk *json)
{
    take(json, "-");
    if (*json->at == '0') {
        json->at++;
    } else if (!take_digits(json)) {
        return false;
    }
    if (*json->at == '.' && (json->at++, !take_digits(json))) {
        return false;
    }
    if (*json->at != 'e' && *json->at != 'E') {
        return true;
    }
    json->at += json->at[1] == '+' || json->at[1] == '-' ? 2 : 1;
    return take_digits(json);
}

static bool take_value(walk *json)
{
    const bool is_object = take(json, "{");
    if (!is_object && !take(json, "[")) {
        return take(json, "\"") ? take_string(json)
                                : take(json, "true") || take(json, "false") || take(json, "null") || take_number(json);
    }
    const char *end = is_object ? "}" : "]";
    if (take(json, end)) {
        return true;
    }
    do {
        if ((is_object && !(take(json, "\"") && take_string(json) && take(json, ":"))) || !take_value(json)) {
            return false;
        }
    } while (take(json, ","));
    return take(json, end);
}

bool json_holds(const char *document, const char *part)
{
    walk json = {document, part, malloc(strlen(document) + 1), !part};
    const bool is_valid = json.string && is_utf8(document, false) && take_value(&json) && take(&json, "") && !*json.at;
    free(json.string);
    return is_valid && json.found;
}

bool json_is_valid(const char *document)
{
    return json_holds(document, NULL);
}
