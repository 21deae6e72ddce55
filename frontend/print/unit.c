/* Prints a whole unit: records, prototypes, static variables, mechanisms, bodies, and the table. */
#include "parser.h"
#include "print.h"

#include <inttypes.h>
#include <stdlib.h>

/* The bytes of a parameter that one function may copy for another with no check of the stack. */
#define MOST_PASSED_ON 256

/* ---- Functions ---- */

/* The table says the same to a backend. This is for whoever reads the source again. */
static void print_shape(printer *out, block_shape shape)
{
    if (shape.threads > 0) {
        put(&out->page, shape.resident_blocks > 0 ? "RQ_THREADS(%d, %d) " : "RQ_THREADS(%d) ", shape.threads,
            shape.resident_blocks);
        out->has_shapes = true;
    }
}

void print_signature(printer *out, const symbol *printed, const char *name, bool with_names)
{
    context *run = out->source->run;
    const function *known = out->function = printed->function;
    const signature *takes = printed->type->signature;
    text parameters = new_text(run);
    put(&parameters, out->reader == FOR_OPENCL ? "rq_thread *rq_self" : "");
    for (size_t k = 0; k < takes->parameters.count; k++) {
        symbol *next = takes->parameters.items[k];
        put(&parameters, "%s%s%s", parameters.size > 0 ? ", " : "",
            next->is_local_memory && known->is_kernel ? "RQ_LOCAL " : "",
            with_names ? spell_declaration(out, declared_type(out, next->type), spell_symbol(out, next))
                       : spell_cast(out, next->type));
    }
    if (known->is_kernel) {
        put(&out->page, "RQ_KERNEL ");
        print_shape(out, known->shape);
    } else {
        const bool is_always_inline = known->is_always_inline && !known->is_recursive && !known->addressed_at;
        put(&out->page, "static %s%s%s", known->is_inline || is_always_inline ? "inline " : "",
            is_always_inline ? "__attribute__((always_inline)) " : "",
            known->is_never_inline && !is_always_inline ? "__attribute__((noinline)) " : "");
    }
    const char *head = format(run, "%s(%s)", name, parameters.size > 0 ? parameters.bytes : "void");
    put(&out->page, "%s", spell_declaration(out, printed->type->target, head));
}

static void print_function(printer *out, const symbol *printed, const char *name)
{
    print_signature(out, printed, name, true);
    start_line(out, printed->function->body->place);
    print_block(out, printed->function->body);
}

/* Passing a large struct on would itself take a large frame, and C++ cannot copy a volatile one. */
static bool can_pass_on(const signature *takes)
{
    bool can = true;
    for (size_t k = 0; k < takes->parameters.count; k++) {
        const type *of = takes->parameters.items[k]->type;
        can &= size_of(of) <= MOST_PASSED_ON && !(of->qualifiers & QUALIFIER_VOLATILE && !is_scalar(of));
    }
    return can;
}

/*
 * A function's own check comes after its frame is made, and a GPU's stack has no room to spare for a large one. So the
 * body gets another name, and the function asks for the room before it calls that.
 */
static void print_with_large_frame(printer *out, symbol *printed)
{
    const char *name = spell_symbol(out, printed), *inner = fresh_word(out->source, "rq_body")->text;
    function outlined = *printed->function;
    outlined.is_kernel = outlined.is_inline = outlined.is_always_inline = false;
    outlined.is_never_inline = true;
    print_function(out, &(symbol){.type = printed->type, .function = &outlined}, inner);

    start_line(out, printed->place);
    print_signature(out, printed, name, true);
    put(&out->page, " { RQ_CHECK_ROOM(%" PRIu64 ", ", outlined.frame_bytes);
    print_expression(out, stop_message(out->source, printed->place, printed->name->text), PRECEDENCE_ASSIGN);
    put(&out->page, "); %s%s(", printed->type->target->kind == TYPE_VOID ? "" : "return ", inner);
    const signature *takes = printed->type->signature;
    for (size_t k = 0; k < takes->parameters.count; k++) {
        put(&out->page, "%s%s", k > 0 ? ", " : "", spell_symbol(out, takes->parameters.items[k]));
    }
    put(&out->page, "); }");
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
    for (int with_value = !has_links || out->reader != FOR_HOST; with_value < 2; with_value++) {
        for (size_t k = 0; k < statics.count; k++) {
            start_line(out, statics.items[k]->place);
            print_variable(out, statics.items[k], with_value);
            put(&out->page, ";");
        }
    }
}

/* ---- Mechanisms ---- */

static void print_mechanism(printer *out, const mechanism *printed)
{
    const char *name = spell_symbol(out, printed->name);
    const char *first = spell_symbol(out, printed->first), *second = spell_symbol(out, printed->second);
    if (out->reader ==
        FOR_OPENCL) { /* Its macros take whole calls, since only some functions take the thread's state. */
        first = spell_call(out, printed->first, printed->reduces ? "" : "rq_state, rq_worker");
        second = spell_call(out, printed->second, printed->reduces ? "*rq_held, *rq_term" : "rq_state, rq_worker");
    }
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

/* ---- The whole ---- */

static const char default_rsqrt[] =
    "#ifndef rq_rsqrt\n#define rq_rsqrt(x) (1 / sqrt(x))\n#define rq_rsqrtf(x) (1 / sqrtf(x))\n#endif\n";

static const char default_checks[] = "#ifndef RQ_CHECK_STACK\n#define RQ_CHECK_STACK(message)\n#endif\n"
                                     "#ifndef RQ_CHECK_ROOM\n#define RQ_CHECK_ROOM(bytes, message)\n#endif\n";

static const char default_sums[] = "#ifndef rq_rounded_sum\n"
                                   "#define rq_rounded_sum(a, b) ((a) + (b))\n"
                                   "#define rq_multiply_add(a, b, c) ((a) * (b) + (c))\n"
                                   "#define rq_rounded_sumf rq_rounded_sum\n"
                                   "#define rq_multiply_addf rq_multiply_add\n"
                                   "#endif\n";

typedef struct printing {
    printer out;
    const char *result;
} printing;

static void print_whole(void *data)
{
    printing *job = data;
    printer *out = &job->out;
    unit *source = out->source;
    for (size_t k = 0; k < source->functions.count; k++) {
        start_own_line(out, "");
        print_signature(out, source->functions.items[k], spell_symbol(out, source->functions.items[k]), false);
        put(&out->page, ";");
    }
    declare_library_functions(out);
    print_statics(out, source->statics);
    for (size_t k = 0; k < source->mechanisms.count; k++) {
        print_mechanism(out, source->mechanisms.items[k]);
    }
    print_frames(out);
    for (size_t k = 0; k < source->functions.count; k++) {
        symbol *next = source->functions.items[k];
        start_line(out, next->place);
        if (has_frame(out, next->function)) {
            print_with_frame(out, next);
        } else if (next->function->has_large_frame && out->reader == FOR_DEVICE && can_pass_on(next->type->signature)) {
            print_with_large_frame(out, next);
        } else {
            print_function(out, next, spell_symbol(out, next));
        }
    }
    const size_t before_table = out->page.size;
    print_table(out);
    out->function = NULL;

    /* A device's header may lack these, and the code then does without. */
    const bool is_device = out->reader == FOR_DEVICE;
    const char *start =
        format(source->run, "%s%s%s%s%s%s", out->has_data_mark ? "#ifndef RQ_DATA\n#define RQ_DATA\n#endif\n" : "",
               out->has_shapes && is_device ? "#ifndef RQ_THREADS\n#define RQ_THREADS(...)\n#endif\n" : "",
               out->has_stack_checks && is_device ? default_checks : "",
               is_device && strstr(out->page.bytes, "rq_rsqrt") ? default_rsqrt : "",
               is_device && (strstr(out->page.bytes, "rq_rounded_sum") || strstr(out->page.bytes, "rq_multiply_add"))
                   ? default_sums
                   : "",
               define_records(out));
    source->table_offset = is_device ? strlen(start) + before_table : source->table_offset;
    job->result = format(source->run, "%s%s\n", start, out->page.bytes);
}

const char *print_unit(unit *source, audience reader)
{
    printing job = {.out = {{source->run, name_printed_type, "restrict", reader == FOR_OPENCL ? "__generic " : NULL},
                            source,
                            reader,
                            ++source->walks,
                            .page = new_text(source->run)}};
    run_on_tree(source->run, print_whole, &job);
    return job.result;
}
