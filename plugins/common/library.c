/* The search is a series of dlopen calls. It ends at the first library that is there, whether or not that one loads. */
#include "library.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

/* A search under way. */
typedef struct attempt {
    const char *const *sonames;
    size_t soname_count;
    library *out;
    rq_status status; /* Once it is over. */
    rq_error *error;
} attempt;

static bool open_file(const char *name, const char *soname, int flags, library *out)
{
    void *handle = dlopen(name, flags);
    struct link_map *map = NULL;
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0) {
        return false;
    }
    *out = (library){soname, map->l_name, handle};
    return true;
}

/*
 * dlerror starts with the file at fault, which is another one if a dependency is missing. A library for another kind
 * of processor counts as absent.
 */
static bool tells_of_absence(const char *message, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(message, name, length) == 0 && message[length] == ':' &&
           (strstr(message + length, strerror(ENOENT)) || strstr(message + length, "ELFCLASS"));
}

/* Tries a path, or a soname for the loader to look for. Like the other try_ functions, it tells if the search is over.
 */
static bool try_name(attempt *trying, const char *name, const char *soname)
{
    if (open_file(name, soname, RTLD_NOW | RTLD_LOCAL, trying->out)) {
        return true;
    }
    const char *message = dlerror();
    if (tells_of_absence(message, name)) {
        return false;
    }
    trying->status = rq_fail(trying->error, RQ_ERROR_DEVICE, "%s is there but does not load: %s", name, message);
    return true;
}

static bool try_folder(attempt *trying, const char *folder, size_t length, const char *subfolder)
{
    for (size_t k = 0; k < trying->soname_count; k++) {
        char path[PATH_MAX];
        const int size = snprintf(path, sizeof path, "%.*s%s/%s", (int)length, folder, subfolder, trying->sonames[k]);
        if (size > 0 && size < PATH_MAX && access(path, R_OK) == 0 && try_name(trying, path, trying->sonames[k])) {
            return true;
        }
    }
    return false;
}

static bool try_installation(attempt *trying, const char *root)
{
    const size_t length = root ? strlen(root) : 0;
    return length > 0 && (try_folder(trying, root, length, "/lib64") || try_folder(trying, root, length, "/lib"));
}

static bool try_places(attempt *trying, const library_search *search)
{
    for (size_t k = 0; k < trying->soname_count; k++) {
        if (library_open_loaded(trying->sonames[k], trying->out)) {
            return true;
        }
    }
    const char *slash = search->beside ? strrchr(search->beside, '/') : NULL;
    if (slash && try_folder(trying, search->beside, (size_t)(slash - search->beside), "")) {
        return true;
    }
    for (const char *const *variable = search->variables; variable && *variable; variable++) {
        if (try_installation(trying, secure_getenv(*variable))) {
            return true;
        }
    }
    for (size_t k = 0; k < trying->soname_count; k++) {
        if (try_name(trying, trying->sonames[k], trying->sonames[k])) {
            return true;
        }
    }
    return try_installation(trying, search->usual_root);
}

static rq_status explain_absence(const library_search *search, const char *what, rq_error *error)
{
    rq_text sought = {""};
    for (const char *const *soname = search->sonames; *soname; soname++) {
        text_append(&sought, "%s%s", soname == search->sonames ? "" : " or ", *soname);
    }
    text_append(&sought, " in ");
    for (const char *const *variable = search->variables; variable && *variable; variable++) {
        const char *root = secure_getenv(*variable);
        text_append(&sought, "%s (%s), ", *variable, root && *root ? root : "not set");
    }
    if (search->usual_root) {
        text_append(&sought, "%s, ", search->usual_root);
    }
    return rq_fail(error, RQ_ERROR_UNAVAILABLE, "no %s: there is no %sLD_LIBRARY_PATH or the system's folders", what,
                   sought.text);
}

rq_status library_open(const library_search *search, const char *what, library *out, rq_error *error)
{
    size_t count = 0;
    while (search->sonames[count]) {
        count++;
    }
    const size_t at_once = search->newest_wins ? 1 : count;
    for (size_t first = 0; first < count; first += at_once) {
        attempt trying = {search->sonames + first, at_once, out, RQ_OK, error};
        if (try_places(&trying, search)) {
            return trying.status;
        }
    }
    return explain_absence(search, what, error);
}

bool library_open_loaded(const char *soname, library *out)
{
    return open_file(soname, soname, RTLD_LAZY | RTLD_NOLOAD, out);
}

int library_major_version(const library *opened)
{
    return (int)strtol(strrchr(opened->soname, '.') + 1, NULL, 10);
}

void library_append_release(const library *opened, rq_text *text)
{
    char resolved[PATH_MAX];
    text_append(text, "%s", realpath(opened->path, resolved) ? strrchr(resolved, '/') + 1 : opened->soname);
}

rq_status library_bind(const library *opened, const library_symbol *symbols, size_t count, rq_error *error)
{
    for (size_t k = 0; k < count; k++) {
        void *function = dlsym(opened->handle, symbols[k].name);
        if (!function && symbols[k].required) {
            return rq_fail(error, RQ_ERROR_DEVICE, "%s lacks %s, so it is damaged or too old: install a newer one",
                           opened->path, symbols[k].name);
        }
        memcpy(symbols[k].pointer, &function, sizeof function);
    }
    return RQ_OK;
}
