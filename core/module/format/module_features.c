#include "module_features.h"

#include <string.h>

/* Those that this release knows. Any other still works where the module and the plugin both name it. */
static const struct feature {
    const char *name;
    const char *users;    /* What needs it, for messages. */
    const char *stand_in; /* Defines its names in dialect 1. It is compiled and never runs. */
} features[] = {
    {RQ_FEATURE_STOP, "assert, abort and exit", "#undef rq_stop\n#define rq_stop(message) __builtin_unreachable()\n"},
    {RQ_FEATURE_COLLECTIVES, "rq_block_any, _all, _broadcast and _scan",
     "#undef rq_block_any\n#undef rq_block_all\n#undef rq_block_broadcast\n#undef rq_block_scan\n"
     "#define rq_block_any(block, name) 0\n#define rq_block_all(block, name) 0\n"
     "#define rq_block_broadcast(block, name, t) RQ_MINE(name, 0)\n#define rq_block_scan(block, name) RQ_MINE(name, "
     "0)\n"},
    {RQ_FEATURE_BIT_ATOMICS, "rq_atomic_and, _or and _xor",
     "#undef rq_atomic_and\n#undef rq_atomic_or\n#undef rq_atomic_xor\n"
     "#define rq_atomic_and rq_atomic_add\n#define rq_atomic_or rq_atomic_add\n#define rq_atomic_xor rq_atomic_add\n"},
    {RQ_FEATURE_FENCE, "rq_fence", "#undef rq_fence\n#define rq_fence() ((void)0)\n"},
    {RQ_FEATURE_ARRAY_SUMS, "parameters such as rq_array_sum_f64",
     "#ifndef RQ_HAS_ARRAY_SUMS\n"
     "#define RQ_STAND_IN(name) typedef struct name { uint64_t rq_words[3]; } name; \\\n"
     "    static void rq_hook_##name(name *rq_sum, rq_index rq_worker) { (void)rq_sum, (void)rq_worker; } \\\n"
     "    RQ_HOOKS(name, rq_hook_##name, rq_hook_##name, 0);\n"
     "RQ_STAND_IN(rq_array_sum_i32) RQ_STAND_IN(rq_array_sum_u32) RQ_STAND_IN(rq_array_sum_f32)\n"
     "RQ_STAND_IN(rq_array_sum_i64) RQ_STAND_IN(rq_array_sum_u64) RQ_STAND_IN(rq_array_sum_f64)\n"
     "#define rq_add_at(sum, value, index) ((void)0)\n"
     "#endif\n"},
};

#define FEATURE_COUNT (sizeof features / sizeof *features)

/* A name inside a list. Its length is 0 at the list's end. */
typedef struct listed_name {
    const char *start;
    size_t length;
} listed_name;

static listed_name first_name(const char *list)
{
    const char *start = list ? list + strspn(list, " ") : "";
    return (listed_name){start, strcspn(start, " ")};
}

static listed_name name_after(listed_name name)
{
    return first_name(name.start + name.length);
}

static bool is_listed(const char *list, listed_name wanted)
{
    for (listed_name name = first_name(list); name.length > 0; name = name_after(name)) {
        if (name.length == wanted.length && memcmp(name.start, wanted.start, name.length) == 0) {
            return true;
        }
    }
    return false;
}

/* NULL if this release does not know it. */
static const struct feature *find_feature(listed_name name)
{
    for (size_t k = 0; k < FEATURE_COUNT; k++) {
        if (is_listed(features[k].name, name)) {
            return &features[k];
        }
    }
    return NULL;
}

static rq_status refuse_feature(const char *needer, listed_name name, rq_error *error)
{
    const struct feature *known = find_feature(name);
    return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                   "%s needs the feature \"%.*s\"%s%s, which the plugin lacks: use a newer plugin, or another backend",
                   needer, (int)name.length, name.start, known ? ", for " : "", known ? known->users : "");
}

rq_status module_require_features(const module_kernel_details *kernel, const IRunnerRuntime *runtime, rq_error *error)
{
    for (listed_name name = first_name(kernel->features); name.length > 0; name = name_after(name)) {
        if (!is_listed(runtime->features, name)) {
            return refuse_feature("it", name, error);
        }
    }
    return RQ_OK;
}

/* Marks the features that the kernel needs and the plugin lacks. */
static rq_status choose_stand_ins(const module_kernel_details *kernel, const IRunnerRuntime *runtime,
                                  bool chosen[FEATURE_COUNT], rq_error *error)
{
    for (listed_name name = first_name(kernel->features); name.length > 0; name = name_after(name)) {
        if (is_listed(runtime->features, name)) {
            continue;
        }
        const struct feature *known = find_feature(name);
        if (!known) {
            return refuse_feature("the module's source", name, error);
        }
        chosen[known - features] = true;
    }
    return RQ_OK;
}

rq_status module_source_for(const module_contents *contents, const IRunnerRuntime *runtime, char **out, rq_error *error)
{
    bool chosen[FEATURE_COUNT] = {false};
    for (uint32_t k = 0; k < contents->kernel_count; k++) {
        RQ_TRY(choose_stand_ins(&contents->details[k], runtime, chosen, error));
    }
    size_t size = strlen(contents->source) + 1;
    for (size_t k = 0; k < FEATURE_COUNT; k++) {
        size += chosen[k] ? strlen(features[k].stand_in) : 0;
    }
    char *source = malloc(size), *end = source;
    if (!source) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of host memory for a module's source");
    }
    for (size_t k = 0; k < FEATURE_COUNT; k++) {
        end = stpcpy(end, chosen[k] ? features[k].stand_in : "");
    }
    stpcpy(end, contents->source);
    *out = source;
    return RQ_OK;
}
