/* Finding and opening a vendor's libraries, by versioned soname. */
#ifndef RUNQ_COMMON_LIBRARY_H
#define RUNQ_COMMON_LIBRARY_H

#include <runq/plugin.h>

#include <limits.h>

/*
 * What to look for, and where. The places, in order: what the process has loaded, the folder of `beside`, the
 * installations that `variables` name, wherever the loader looks for a soname, and `usual_root`.
 */
typedef struct library_search {
    const char *const *sonames;   /* The newest first, then NULL. */
    const char *beside;           /* Another library's path, or NULL. */
    const char *const *variables; /* Then NULL. May itself be NULL. */
    const char *usual_root;       /* May be NULL. */
    bool newest_wins;             /* Otherwise the first place with any of the sonames does. */
} library_search;

/* A library that is open, for the life of the process. */
typedef struct library {
    const char *soname;
    const char *path;
    void *handle;
} library;

/*
 * Finds a library and loads it. If there is none, RQ_ERROR_UNAVAILABLE names `what` and the places. One that is there
 * and does not load is RQ_ERROR_DEVICE.
 */
rq_status library_open(const library_search *search, const char *what, library *out, rq_error *error);

/* Opens a library only if the process has loaded it. */
bool library_open_loaded(const char *soname, library *out);

/* The number that ends its soname. */
int library_major_version(const library *opened);

/* Adds the name of the file behind any links, in which vendors spell out the release: "libnvrtc.so.12.6.85". */
void library_append_release(const library *opened, rq_text *text);

/* One function of a library, and the function pointer that receives it. */
typedef struct library_symbol {
    const char *name;
    void *pointer;
    bool required; /* Otherwise the pointer is NULL if the library lacks it. */
} library_symbol;

/* Looks the symbols up. */
rq_status library_bind(const library *opened, const library_symbol *symbols, size_t count, rq_error *error);

/*
 * A vendor's symbols.h lists functions in two ways: DECLARED(function) has the type and the versioned name that the
 * vendor's header gives it, and SPELLED(member, symbol, required, result, parameters) is for one on which the
 * supported headers disagree. These turn such a list into a struct's members, and into the library_symbols of a
 * struct to which `table` points.
 */
#define LIBRARY_DECLARED_MEMBER(function) __typeof__(function) *function;
#define LIBRARY_SPELLED_MEMBER(member, symbol, required, result, parameters) result(*member) parameters;
#define LIBRARY_QUOTE(name) #name
#define LIBRARY_DECLARED_SYMBOL(function) {LIBRARY_QUOTE(function), &table->function, true},
#define LIBRARY_SPELLED_SYMBOL(member, symbol, required, result, parameters) {symbol, &table->member, required},
#define LIBRARY_MEMBERS(LIST) LIST(LIBRARY_DECLARED_MEMBER, LIBRARY_SPELLED_MEMBER)
#define LIBRARY_SYMBOLS(LIST) LIST(LIBRARY_DECLARED_SYMBOL, LIBRARY_SPELLED_SYMBOL)

/* The length of an array. */
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Adds to a text as printf would, as far as there is room. */
__attribute__((format(printf, 2, 3))) static inline void text_append(rq_text *text, const char *format, ...)
{
    const size_t used = __builtin_strlen(text->text);
    va_list values;
    va_start(values, format);
    vsnprintf(text->text + used, sizeof text->text - used, format, values);
    va_end(values);
}

#endif
