#include "joins.h"

#include "image.h"
#include "support/errors.h"
#include "support/text.h"

#include <search.h>

/* A module's table calls a parameter by its name if that has only these, and otherwise by its number. */
#define PLAIN_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

struct compiled_join {
    struct joined_description description; /* Its own, since a plugin may keep the rq_kernel_info. */
    struct lone_kernel code;
    const char *failure; /* Why it has no handle. */
};

/* ---- Describing ---- */

static const char *join_names(const struct join_recipe *recipe, const char *joint)
{
    char names[RQ_MAX_JOINED * 64] = "";
    for (uint32_t k = 0; k < recipe->part_count; k++) {
        const char *name = recipe->parts[k]->info->name;
        text_append(names, sizeof names, "%s%s", k > 0 ? joint : "", strlen(name) < 60 ? name : "kernel");
    }
    return text_intern(names);
}

/* Its size is that of a struct in C++. */
static void add_parameter(struct joined_description *to, const char *name, uint32_t size, uint32_t alignment)
{
    rq_kernel_info *info = &to->info;
    const uint32_t offset = (info->argument_size + alignment - 1) / alignment * alignment;
    size = size > 0 ? (size + alignment - 1) / alignment * alignment : 1;
    to->parameters[info->parameter_count++] =
        (rq_parameter_info){name, RQ_PARAMETER_VALUE, .offset = offset, .size = size, .alignment = alignment};
    info->argument_size = offset + size;
}

rq_status joins_describe(const struct join_recipe *recipe, struct joined_description *out, rq_error *error)
{
    static unsigned char no_identity[RQ_MAX_JOINED * RQ_SMALL_VALUES]; /* The host never waits for such a launch. */
    *out = (struct joined_description){
        .recipe = *recipe,
        .title = join_names(recipe, " + "),
        .kernel = {.info = &out->info, .contents = recipe->parts[0]->contents, .identity = no_identity},
        .info = {.name = join_names(recipe, "__"), .rank = 1, .parameters = out->parameters},
    };
    for (uint32_t k = 0; k < recipe->part_count; k++) {
        const rq_kernel_info *part = recipe->parts[k]->info;
        uint32_t alignment = 1;
        for (uint32_t p = 0; p < part->parameter_count; p++) {
            alignment = part->parameters[p].alignment > alignment ? part->parameters[p].alignment : alignment;
        }
        add_parameter(out, part->name, part->argument_size, alignment);
        out->info.value_size = part->value_size > 0 ? recipe->part_count * RQ_SMALL_VALUES : out->info.value_size;
    }
    for (uint32_t k = 0; k < recipe->array_count; k++) {
        add_parameter(out, "array", sizeof(void *), sizeof(void *));
    }
    return out->title && out->info.name ? RQ_OK : out_of_memory(error, "a joined kernel's name");
}

/* ---- Compiling ---- */

/* The first part that is of the same module as this one. */
static uint32_t source_of(const struct join_recipe *recipe, uint32_t part)
{
    uint32_t first = 0;
    while (recipe->parts[first]->contents != recipe->parts[part]->contents) {
        first++;
    }
    return first;
}

/* What is `restrict` in one part may be written by another, and a compiler may take it for the whole kernel. */
static void print_sources(FILE *page, const struct join_recipe *recipe)
{
    fputs("#undef restrict\n#define restrict\n"
          "#undef RQ_LOOP_KERNEL\n#define RQ_LOOP_KERNEL RQ_JOINED_PART\n"
          "#undef RQ_BLOCK_KERNEL\n#define RQ_BLOCK_KERNEL(...)\n",
          page);
    for (uint32_t k = 0; k < recipe->part_count; k++) {
        const module_contents *contents = recipe->parts[k]->contents;
        if (source_of(recipe, k) == k) {
            fprintf(page, "RQ_JOINED_SOURCE_BEGIN(%u)\n%s\nRQ_JOINED_SOURCE_END\n", k, contents->source);
            for (uint32_t index = 0; index < contents->kernel_count; index++) {
                fprintf(page, "#undef RQ_PARAMETERS_%u\n", index);
            }
        }
    }
}

static void print_entry_point(FILE *page, const struct join_recipe *recipe, const char *name)
{
    fputs("#define RQ_PARTS(PART, ARRAY, POINTER)", page);
    for (uint32_t k = 0; k < recipe->part_count; k++) {
        const rq_kernel_info *part = recipe->parts[k]->info;
        fprintf(page, " \\\n    PART(%u, %u, %s)", k, source_of(recipe, k), part->name);
        for (uint32_t p = 0; p < part->parameter_count; p++) {
            const char *own = part->parameters[p].name;
            if (recipe->arrays[k][p] > 0 && !own[strspn(own, PLAIN_NAME_CHARACTERS)]) {
                fprintf(page, " POINTER(%u, rq_argument_%s, %u)", k, own, recipe->arrays[k][p]);
            } else if (recipe->arrays[k][p] > 0) {
                fprintf(page, " POINTER(%u, rq_argument_%u, %u)", k, p, recipe->arrays[k][p]);
            }
        }
    }
    for (uint32_t array = 1; array <= recipe->array_count; array++) {
        fprintf(page, " ARRAY(%u)", array);
    }
    fprintf(page, "\nRQ_JOINED_KERNEL(%s, RQ_PARTS)\n", name);
}

static rq_status compile_join(const struct device *device, const struct settings *settings, struct compiled_join *join,
                              rq_error *error)
{
    struct joined_description *joined = &join->description;
    char *source = NULL;
    size_t size = 0;
    FILE *page = open_memstream(&source, &size);
    if (!page) {
        return out_of_memory(error, "a joined kernel's source");
    }
    print_sources(page, &joined->recipe);
    print_entry_point(page, &joined->recipe, joined->info.name);
    const bool is_cut = ferror(page);
    if (fclose(page) != 0 || is_cut || !source) {
        free(source);
        return out_of_memory(error, "a joined kernel's source");
    }
    module_contents named = *joined->kernel.contents;
    named.name = joined->title;
    const rq_status status = image_compile_kernel(device, settings, named, source, &joined->info, &join->code, error);
    free(source);
    return status;
}

/* Each is the first member of what the tree holds. A loaded kernel is of one device, so the recipe says it all. */
static int compare_recipes(const void *one, const void *other)
{
    _Static_assert(sizeof(struct join_recipe) ==
                       RQ_MAX_JOINED * (sizeof(void *) + JOIN_MAX_PARAMETERS) + 2 * sizeof(uint32_t),
                   "a recipe has no padding");
    return memcmp(one, other, sizeof(struct join_recipe));
}

/* Needs the lock of the first part's module, which keeps the tree. */
static rq_status find_or_compile(const struct device *device, const struct settings *settings,
                                 const struct joined_description *wanted, uint32_t *compilations_left,
                                 const struct compiled_join **out, rq_error *error)
{
    void **tree = &wanted->recipe.parts[0]->owner->joins;
    struct compiled_join *const *known = tfind(wanted, tree, compare_recipes);
    if (known) {
        *out = *known;
        return RQ_OK;
    }
    if (*compilations_left == 0) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the graph has had too many others compiled");
    }
    --*compilations_left;
    struct compiled_join *join = calloc(1, sizeof *join);
    if (!join || joins_describe(&wanted->recipe, &join->description, error) != RQ_OK ||
        !tsearch(join, tree, compare_recipes)) {
        free(join);
        return out_of_memory(error, "a joined kernel");
    }
    if (compile_join(device, settings, join, error) != RQ_OK) {
        join->failure = text_intern(error->message);
    }
    *out = join;
    return RQ_OK;
}

rq_status joins_compile(const struct device *device, const struct settings *settings, struct joined_description *wanted,
                        uint32_t *compilations_left, rq_error *error)
{
    if (settings_say(settings, SETTING_JIT, "off")) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "compiling at run time is off (%s)",
                       settings->origins[SETTING_JIT]);
    }
    struct loaded_module *owner = wanted->recipe.parts[0]->owner;
    const struct compiled_join *join = NULL;
    call_lock_acquire(&owner->lock);
    const rq_status status = find_or_compile(device, settings, wanted, compilations_left, &join, error);
    call_lock_release(&owner->lock);
    RQ_TRY(status);
    wanted->kernel.handle = join->code.handle;
    return wanted->kernel.handle ? RQ_OK
                                 : rq_fail(error, RQ_ERROR_COMPILE, "%s", join->failure ? join->failure : "no memory");
}
