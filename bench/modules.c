/* Finds and opens the modules that hold the baselines. They are never closed. */
#include "harness.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

#define MAX_MODULES 16

typedef const char *open_function(int32_t device, int32_t threads, const bench_baseline **out);

static const bench_baseline *tables[MAX_MODULES];
static int table_count;

const char *bench_program_path(void)
{
    static char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path)) {
        bench_fail("cannot find this program's file: %s", strerror(errno));
    }
    return path;
}

static void open_module(const char *path, int32_t device, int32_t threads)
{
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = module ? dlsym(module, "bench_open_baselines") : NULL;
    const char *failure = symbol ? NULL : dlerror();
    const bench_baseline *table = NULL;
    if (symbol) {
        open_function *open_baselines;
        memcpy(&open_baselines, &symbol, sizeof open_baselines);
        failure = open_baselines(device, threads, &table);
    }
    if (table && table_count == MAX_MODULES) {
        failure = "there are too many modules";
    }
    if (failure) {
        fprintf(stderr, "runq-bench: going on without the baselines in %s: %s\n", path, failure);
    } else if (table) {
        tables[table_count++] = table;
    }
}

static bool is_module_of(const char *file, const char *backend)
{
    const size_t length = strlen(backend);
    const char *suffix = strrchr(file, '.');
    return strncmp(file, backend, length) == 0 && file[length] == '-' && suffix && strcmp(suffix, ".so") == 0;
}

void bench_open_modules(const char *backend, int32_t device, int32_t threads)
{
    const char *program = bench_program_path();
    char folder[2 * PATH_MAX];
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
            open_module(path, device, threads);
        }
        free(files[k]);
    }
    free(files);
}

const bench_baseline *bench_baseline_at(const char *name, int index)
{
    for (int k = 0; k < table_count; k++) {
        for (const bench_baseline *baseline = tables[k]; baseline->name; baseline++) {
            if (strcmp(baseline->name, name) == 0 && index-- == 0) {
                return baseline;
            }
        }
    }
    return NULL;
}
