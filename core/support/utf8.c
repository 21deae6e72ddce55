#include "utf8.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

#define LONGEST_CHARACTER 4
#define LAST_CODE_POINT 0x10ffff /* The C library goes beyond Unicode. */

/* It stays 0 if the system lacks it, and then only ASCII counts as well formed. */
static locale_t utf8_locale;

static void open_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

size_t utf8_character_size(const char *string)
{
    if ((unsigned char)*string < 0x80) {
        return 1;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_utf8_locale);
    if (!utf8_locale) {
        return 0;
    }
    wchar_t point = 0;
    const locale_t own_locale = uselocale(utf8_locale); /* For this thread alone. */
    const size_t size = mbrtowc(&point, string, strnlen(string, LONGEST_CHARACTER), &(mbstate_t){0});
    uselocale(own_locale);
    return size <= LONGEST_CHARACTER && point <= LAST_CODE_POINT ? size : 0;
}
