#include "resources.h"

#include "text.h"

#include <runq/backend.h>

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *key, *label;
} names[] = {
    [RQ_RESOURCE_REGISTERS] = {"registers", "registers"},
    [RQ_RESOURCE_SCALAR_REGISTERS] = {"scalar_registers", "scalar registers"},
    [RQ_RESOURCE_SHARED_BYTES] = {"shared_bytes", "shared bytes"},
    [RQ_RESOURCE_STACK_BYTES] = {"stack_bytes", "stack bytes"},
    [RQ_RESOURCE_SPILL_STORE_BYTES] = {"spill_store_bytes", "spill store bytes"},
    [RQ_RESOURCE_SPILL_LOAD_BYTES] = {"spill_load_bytes", "spill load bytes"},
    [RQ_RESOURCE_REGISTER_SPILLS] = {"register_spills", "register spills"},
    [RQ_RESOURCE_SCALAR_SPILLS] = {"scalar_spills", "scalar spills"},
};

enum {
    RESOURCE_COUNT = sizeof names / sizeof *names
};

/* A device image, and the plugin that can read it. */
typedef struct reader {
    const rq_image *image;
    const IRunnerRuntime *runtime;
} reader;

/* Fails, and says why, unless the image has figures for every kernel. */
static rq_status open_reader(const module_contents *module, const rq_image *image, reader *out, rq_error *error)
{
    const rq_backend *backend = NULL;
    if (rq_backend_find(image->backend, &backend) != RQ_OK) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "%s", rq_last_error());
    }
    if (!backend->runtime->read_resources) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the plugin %s does not read them", backend->path);
    }
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        RQ_TRY(backend->runtime->read_resources(image, &module->kernels[k], &(rq_resources){0}, error));
    }
    *out = (reader){image, backend->runtime};
    return RQ_OK;
}

/* This has worked once. If it fails now, for lack of memory, it leaves every figure absent. */
static rq_resources read_kernel(const reader *from, const rq_kernel_info *kernel)
{
    rq_resources resources = {0};
    (void)from->runtime->read_resources(from->image, kernel, &resources, &(rq_error){""});
    resources.figures[RQ_RESOURCE_SHARED_BYTES].value +=
        (int64_t)module_fixed_local_bytes(kernel); /* No image has these. */
    return resources;
}

static bool is_unknown(rq_figure figure)
{
    return figure.kind == RQ_FIGURE_AT_LEAST && figure.value == 0;
}

/* ---- Text ---- */

enum {
    MAX_COLUMNS = 10, /* More images go on in another table. */
    LABEL_WIDTH = 18,
    LEAST_COLUMN_WIDTH = 6
};

typedef struct table {
    reader columns[MAX_COLUMNS];
    int count;
} table;

static int width_of(const reader *column)
{
    const int length = (int)strlen(column->image->target);
    return length > LEAST_COLUMN_WIDTH ? length : LEAST_COLUMN_WIDTH;
}

static void print_figure(rq_figure figure, int width)
{
    char cell[24] = "-";
    if (is_unknown(figure)) {
        cell[0] = '?';
    } else if (figure.kind != RQ_FIGURE_ABSENT) {
        snprintf(cell, sizeof cell, "%" PRId64 "%s", figure.value, figure.kind == RQ_FIGURE_AT_LEAST ? "+" : "");
    }
    printf("  %*s", width, cell);
}

static bool is_all_zero(const rq_resources *row, int count, int resource)
{
    for (int k = 0; k < count; k++) {
        if (row[k].figures[resource].value != 0 || is_unknown(row[k].figures[resource])) {
            return false;
        }
    }
    return true;
}

static void print_kernel(const table *shown, const rq_kernel_info *kernel)
{
    rq_resources row[MAX_COLUMNS];
    for (int k = 0; k < shown->count; k++) {
        row[k] = read_kernel(&shown->columns[k], kernel);
    }
    print_safely(stdout, "    %s\n", kernel->name);
    for (int resource = 0; resource < RESOURCE_COUNT; resource++) {
        if (!is_all_zero(row, shown->count, resource)) {
            printf("      %-*s", LABEL_WIDTH, names[resource].label);
            for (int k = 0; k < shown->count; k++) {
                print_figure(row[k].figures[resource], width_of(&shown->columns[k]));
            }
            putchar('\n');
        }
    }
}

static void print_table(const table *shown, const module_contents *module)
{
    puts("  resources (no row: all 0, so no spills; N+: at least N; ?: unknown; -: not this target's measure):");
    printf("      %*s", LABEL_WIDTH, "");
    for (int k = 0; k < shown->count; k++) {
        print_safely(stdout, "  %*s", width_of(&shown->columns[k]), shown->columns[k].image->target);
    }
    putchar('\n');
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        print_kernel(shown, &module->kernels[k]);
    }
}

void resources_print(const module_contents *module)
{
    table shown = {0};
    for (uint32_t k = 0; module->kernel_count > 0 && k < module->image_count; k++) {
        const rq_image *image = &module->images[k];
        rq_error error;
        if (image->size == 0) {
            continue;
        }
        if (open_reader(module, image, &shown.columns[shown.count], &error) != RQ_OK) {
            print_safely(stdout, "  no resource figures for %s:%s: ", image->backend, image->target);
            print_safely(stdout, "%s\n", error.message);
        } else if (++shown.count == MAX_COLUMNS) {
            print_table(&shown, module);
            shown.count = 0;
        }
    }
    if (shown.count > 0) {
        print_table(&shown, module);
    }
}

/* ---- JSON ---- */

static void write_kernel(json *out, const reader *from, const rq_kernel_info *kernel)
{
    const rq_resources resources = read_kernel(from, kernel);
    json_open(out, NULL, '{');
    json_string(out, "kernel", kernel->name);
    for (int k = 0; k < RESOURCE_COUNT; k++) {
        if (is_unknown(resources.figures[k])) {
            json_string(out, names[k].key, NULL);
        } else if (resources.figures[k].kind != RQ_FIGURE_ABSENT) {
            json_integer(out, names[k].key, resources.figures[k].value);
        }
    }
    json_open(out, "lower_bounds", '[');
    for (int k = 0; k < RESOURCE_COUNT; k++) {
        if (resources.figures[k].kind == RQ_FIGURE_AT_LEAST && !is_unknown(resources.figures[k])) {
            json_string(out, NULL, names[k].key);
        }
    }
    json_close(out, ']');
    json_close(out, '}');
}

void resources_write_json(json *out, const module_contents *module, const rq_image *image)
{
    reader from;
    rq_error error = {"host code has none"};
    if (image->size == 0 || open_reader(module, image, &from, &error) != RQ_OK) {
        json_string(out, "resources", NULL);
        json_string(out, "no_resources_reason", error.message);
        return;
    }
    json_open(out, "resources", '[');
    for (uint32_t k = 0; k < module->kernel_count; k++) {
        write_kernel(out, &from, &module->kernels[k]);
    }
    json_close(out, ']');
    json_string(out, "no_resources_reason", NULL);
}
