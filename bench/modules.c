/* Finds and opens the modules that hold the baselines. They are never closed. */
#include "harness.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

#define MAX_MODULES 16

typedef struct module {
    const bench_baseline *table;
    void (*rest_threads)(void); /* NULL if it has no threads. */
} module;

static module modules[MAX_MODULES];
static int module_count;

static void open_module(const char *path, int32_t device)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, "bench_load_baselines") : NULL;
    const char *failure = symbol ? NULL : dlerror();
    module opened = {0};
    if (symbol) {
        const char *(*load_baselines)(int32_t device, const bench_baseline **out);
        memcpy(&load_baselines, &symbol, sizeof load_baselines);
        failure = load_baselines(device, &opened.table);
        symbol = dlsym(library, "bench_rest_threads");
        memcpy(&opened.rest_threads, &symbol, sizeof opened.rest_threads);
    }
    if (opened.table && module_count == MAX_MODULES) {
        failure = "there are too many modules";
    }
    if (failure) {
        fprintf(stderr, "runq-bench: going on without the baselines in %s: %s\n", path, failure);
    } else if (opened.table) {
        modules[module_count++] = opened;
    }
}

static bool is_module_of(const char *file, const char *backend)
{
    const size_t length = strlen(backend);
    const char *suffix = strrchr(file, '.');
    return strncmp(file, backend, length) == 0 && file[length] == '-' && suffix && strcmp(suffix, ".so") == 0;
}

void bench_open_modules(const char *backend, int32_t device)
{
    /* OpenMP reads this as it loads. Its threads then never sleep between steps. */
    if (setenv("OMP_WAIT_POLICY", "active", 1) != 0) {
        bench_fail("cannot set OMP_WAIT_POLICY: %s", strerror(errno));
    }
    char program[PATH_MAX], folder[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", program)) {
        bench_fail("cannot find this program's file: %s", strerror(errno));
    }
    snprintf(folder, sizeof folder, "%.*s/%s", (int)(strrchr(program, '/') - program), program, BENCH_MODULE_FOLDER);

    struct dirent **files = NULL;
    const int count = scandir(folder, &files, NULL, alphasort);
    if (count < 0 && errno != ENOENT) {
        bench_fail("cannot read %s: %s", folder, strerror(errno));
    }
    for (int k = 0; k < count; k++) {
        if (is_module_of(files[k]->d_name, backend)) {
            char path[3 * PATH_MAX];
            snprintf(path, sizeof path, "%s/%s", folder, files[k]->d_name);
            open_module(path, device);
        }
        free(files[k]);
    }
    free(files);
}

const bench_baseline *bench_baseline_at(const char *name, int index)
{
    for (int k = 0; k < module_count; k++) {
        for (const bench_baseline *baseline = modules[k].table; baseline->name; baseline++) {
            if (strcmp(baseline->name, name) == 0 && index-- == 0) {
                return baseline;
            }
        }
    }
    return NULL;
}

void bench_rest_baselines(void)
{
    for (int k = 0; k < module_count; k++) {
        if (modules[k].rest_threads) {
            modules[k].rest_threads();
        }
    }
}
