/* Prints a whole unit: records, prototypes, static variables, mechanisms, bodies, and the table of docs/modules.md. */
#include "print.h"

#include <inttypes.h>
#include <stdlib.h>

/* ---- Functions ---- */

static void print_signature(printer *out, symbol *printed, bool with_names)
{
    context *run = out->source->run;
    const function *known = out->function = printed->function;
    const signature *takes = printed->type->signature;
    text parameters = new_text(run);
    for (size_t k = 0; k < takes->parameters.count; k++) {
        symbol *next = takes->parameters.items[k];
        put(&parameters, "%s%s%s", k > 0 ? ", " : "", next->is_local_memory && known->is_kernel ? "RQ_LOCAL " : "",
            with_names ? spell_declaration(out, declared_type(out, next->type), spell_symbol(out, next))
                       : spell_cast(out, next->type));
    }
    if (known->is_kernel) {
        put(&out->page, "RQ_KERNEL ");
    } else {
        const bool is_always_inline = known->is_always_inline && !known->is_recursive && !known->addressed_at;
        put(&out->page, "static %s%s%s", known->is_inline || is_always_inline ? "inline " : "",
            is_always_inline ? "__attribute__((always_inline)) " : "",
            known->is_never_inline && !is_always_inline ? "__attribute__((noinline)) " : "");
    }
    const char *head =
        format(run, "%s(%s)", spell_symbol(out, printed), parameters.size > 0 ? parameters.bytes : "void");
    put(&out->page, "%s", spell_declaration(out, printed->type->target, head));
}

/* The host's code calls the C library by the compiler's built-ins, and those have no address. */
static void declare_library_functions(printer *out)
{
    for (size_t k = 0; out->reader == FOR_HOST && k < out->source->addressed.count; k++) {
        const symbol *next = out->source->addressed.items[k];
        if (next->is_provided) {
            const char *name = format(out->source->run, "rq_host_%s", next->name->text);
            put(&out->page, "\n%s __asm__(\"%s\");", spell_declaration(out, next->type, name), next->name->text);
        }
    }
}

/* ---- Static variables ---- */

static int by_order(const void *left, const void *right)
{
    const symbol *one = *(symbol *const *)left, *other = *(symbol *const *)right;
    return one->order == other->order ? strcmp(one->name->text, other->name->text)
                                      : (one->order > other->order) - (one->order < other->order);
}

/* On the host an address may refer forwards, and C lets a variable be declared twice. */
static void print_statics(printer *out, symbol_list statics)
{
    bool has_links = false;
    for (size_t k = 0; k < statics.count; k++) {
        has_links |= statics.items[k]->is_linked;
    }
    if (statics.count > 0) {
        qsort(statics.items, statics.count, sizeof *statics.items, by_order);
    }
    for (int with_value = !has_links || out->reader == FOR_DEVICE; with_value < 2; with_value++) {
        for (size_t k = 0; k < statics.count; k++) {
            start_line(out, statics.items[k]->place);
            print_variable(out, statics.items[k], with_value);
            put(&out->page, ";");
        }
    }
}

/* ---- Mechanisms and the table ---- */

static void print_mechanism(printer *out, const mechanism *printed)
{
    const char *name = spell_symbol(out, printed->name);
    const char *first = spell_symbol(out, printed->first), *second = spell_symbol(out, printed->second);
    start_line(out, printed->name->place);
    if (printed->reduces) {
        const char *value = format(out->source->run, "rq_type_of_%s", name);
        put(&out->page, "typedef %s; RQ_REDUCER(%s, %s, %s, %s);", spell_declaration(out, printed->reduces, value),
            name, value, first, second);
    } else {
        put(&out->page, "typedef %s; RQ_HOOKS(%s, %s, %s, %d);", spell_declaration(out, printed->name->type, name),
            name, first, second, printed->needs_barrier);
    }
}

static void print_table_entry(printer *out, size_t index)
{
    static const char *const kinds[] = {[RQ_PARAMETER_VALUE] = "VALUE",
                                        [RQ_PARAMETER_POINTER] = "VALUE",
                                        [RQ_PARAMETER_REDUCER] = "REDUCER",
                                        [RQ_PARAMETER_LOCAL] = "LOCAL",
                                        [RQ_PARAMETER_HOOKS] = "HOOKS"};
    context *run = out->source->run;
    const kernel *listed = &out->source->kernels.items[index];
    const char *name = listed->function->name->text;
    text parameters = new_text(run);
    out->function = listed->function->function;
    start_own_line(out, "");
    for (size_t k = 0; k < listed->arguments.count; k++) {
        const argument *next = &listed->arguments.items[k];
        const char *type_name =
            next->mechanism ? spell_symbol(out, next->mechanism->name) : format(run, "rq_type_%zu_%zu", index, k);
        if (!next->mechanism) {
            put(&out->page, "\ntypedef %s;", spell_declaration(out, declared_type(out, next->type), type_name));
        }
        const char *suffix = next->name[strspn(next->name, NAME_CHARACTERS)] ? format(run, "%zu", k) : next->name;
        put(&parameters, " \\\n    %s(%s, rq_argument_%s, %" PRIu64 ", %" PRIu32 ")", kinds[next->kind], type_name,
            suffix, size_of(next->type), natural_alignment(next->type));
    }
    put(&out->page, "\n#define RQ_PARAMETERS_%zu(VALUE, LOCAL, REDUCER, HOOKS)%s", index, parameters.bytes);
    put(&out->page, "\n#define RQ_STOPS_%s %d\n#define RQ_RECURSES_%s %d", name, listed->stops || listed->recurses,
        name, listed->recurses);
    start_line(out, listed->function->place);
    if (listed->rank > 0) {
        put(&out->page, "RQ_LOOP_KERNEL(%s, %s, %" PRId32 ", RQ_PARAMETERS_%zu)", name,
            spell_symbol(out, listed->function), listed->rank, index);
    } else {
        put(&out->page, "RQ_BLOCK_KERNEL(%s, %s, RQ_PARAMETERS_%zu)", name, spell_symbol(out, listed->function), index);
    }
}

/* ---- The whole ---- */

typedef struct printing {
    printer out;
    const char *result;
} printing;

static void print_whole(void *data)
{
    printing *job = data;
    printer *out = &job->out;
    const unit *source = out->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        start_own_line(out, "");
        print_signature(out, source->functions.items[k], false);
        put(&out->page, ";");
    }
    declare_library_functions(out);
    print_statics(out, source->statics);
    for (size_t k = 0; k < source->mechanisms.count; k++) {
        print_mechanism(out, source->mechanisms.items[k]);
    }
    for (size_t k = 0; k < source->functions.count; k++) {
        symbol *next = source->functions.items[k];
        start_line(out, next->place);
        print_signature(out, next, true);
        start_line(out, next->function->body->place);
        print_block(out, next->function->body);
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        print_table_entry(out, k);
    }

    out->function = NULL;

    /* A device's header may lack these two, and the code then does without. */
    const bool is_device = out->reader == FOR_DEVICE;
    job->result = format(
        source->run, "%s%s%s%s\n", out->has_data_mark ? "#ifndef RQ_DATA\n#define RQ_DATA\n#endif\n" : "",
        out->has_stack_checks && is_device ? "#ifndef RQ_CHECK_STACK\n#define RQ_CHECK_STACK(message)\n#endif\n" : "",
        define_records(out), out->page.bytes);
}

const char *print_unit(unit *source, audience reader)
{
    printing job = {.out = {{source->run, name_printed_type, "restrict"},
                            source,
                            reader,
                            ++source->walks,
                            .page = new_text(source->run)}};
    if (!attempt_on_tree(source->run, print_whole, &job)) {
        fail_again(source->run);
    }
    return job.result;
}
