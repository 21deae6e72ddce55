/* RQ_THREADS, RQ_SPECIALIZE, and RQ_LOCAL on a variable: the words that say how a kernel is to be built. */
#include "parser.h"

/* No multiprocessor holds more blocks than this, however small they are. */
#define MAX_RESIDENT_BLOCKS 2048

/* ---- RQ_THREADS ---- */

static int32_t read_count(parser *reader, const char *counted, int32_t most)
{
    const expression *count = read_constant(reader);
    if (count->bits < 1 || count->bits > (wide)most) {
        refuse(reader->source, count->place, "RQ_THREADS takes from 1 to %d %s", most, counted);
    }
    return (int32_t)count->bits;
}

void read_mark(parser *reader, const token *mark, specifiers *into)
{
    if (is(mark, "RQ_THREADS")) {
        into->shaped_at = mark;
        expect(reader, "(");
        into->shape.threads = read_count(reader, "threads", RQ_MAX_THREADS_PER_BLOCK);
        into->shape.resident_blocks = accept(reader, ",") ? read_count(reader, "blocks", MAX_RESIDENT_BLOCKS) : 0;
        expect(reader, ")");
    } else if (is(mark, "RQ_LOCAL") && is(reader->at, "RQ_PRIVATE")) {
        refuse(reader->source, mark, "a variable is the block's, with RQ_LOCAL, or each thread's, with RQ_PRIVATE");
    } else if (is(mark, "RQ_SPECIALIZE")) {
        into->special_at = mark;
        expect(reader, "(");
        for (bool has_more = !is(reader->at, ")"); has_more; has_more = accept(reader, ",")) {
            APPEND(reader->run, into->listed_values, read_constant(reader));
        }
        expect(reader, ")");
    }
}

void check_marks(parser *reader, const specifiers *start, const declarator *declared)
{
    unit *source = reader->source;
    const char *name = declared->name->word->text;
    const bool is_function = declared->type->kind == TYPE_FUNCTION;
    if (start->shaped_at && !start->is_kernel) {
        refuse(source, start->shaped_at, "RQ_THREADS goes after RQ_KERNEL, and '%s' has none", name);
    }
    if (start->special_at) {
        refuse(source, start->special_at, "RQ_SPECIALIZE marks a parameter of a kernel, and '%s' is none", name);
    }
    if (start->is_local_memory && (is_outermost(reader) || start->is_typedef || start->is_extern || is_function)) {
        refuse(source, declared->name, "RQ_LOCAL marks a parameter or variable of a block kernel, and '%s' is neither",
               name);
    }
}

void refuse_marks(parser *reader, const specifiers *start, const token *place)
{
    if (start->shaped_at || start->special_at || start->is_local_memory) {
        refuse(reader->source, place, "%s cannot mark a member of a struct: it is no part of a type",
               start->shaped_at    ? "RQ_THREADS"
               : start->special_at ? "RQ_SPECIALIZE"
                                   : "RQ_LOCAL");
    }
}

void mark_kernel(parser *reader, const specifiers *start, symbol *marked, const type *declared)
{
    block_shape *shape = &marked->function->shape;
    if (start->shaped_at && shape->threads && memcmp(shape, &start->shape, sizeof *shape) != 0) {
        refuse(reader->source, start->shaped_at, "'%s' was declared with another RQ_THREADS before",
               marked->name->text);
    }
    *shape = start->shaped_at ? start->shape : *shape;

    const signature *before = marked->type->signature, *now = declared->signature;
    for (size_t k = 0; k < now->parameters.count && k < before->parameters.count; k++) {
        symbol *parameter = now->parameters.items[k];
        if (before->parameters.items[k]->is_special && !parameter->is_special) {
            parameter->is_special = true;
            parameter->listed_values = before->parameters.items[k]->listed_values;
        }
    }
}

/* ---- RQ_SPECIALIZE ---- */

static bool is_listed(const symbol *parameter, const expression *value)
{
    for (size_t k = 0; k < parameter->listed_values.count; k++) {
        if (parameter->listed_values.items[k]->bits == value->bits) {
            return true;
        }
    }
    return false;
}

void mark_parameter(parser *reader, const specifiers *start, symbol *marked)
{
    unit *source = reader->source;
    if (start->shaped_at) {
        refuse(source, start->shaped_at, "RQ_THREADS goes after RQ_KERNEL, and not on a parameter");
    }
    if (!start->special_at) {
        return;
    }
    const char *name = marked->name ? marked->name->text : "this parameter";
    if (!is_integer(marked->type) || size_of(marked->type) > sizeof(int64_t)) {
        refuse(source, start->special_at, "RQ_SPECIALIZE is for an integer of up to 64 bits, and '%s' is %s", name,
               marked->type->kind == TYPE_POINTER ? "a pointer" : "none");
    }
    marked->is_special = true;
    for (size_t k = 0; k < start->listed_values.count && marked->listed_values.count <= MAX_VARIANTS; k++) {
        expression *written = start->listed_values.items[k], *value = convert(source, written, marked->type);
        if (value->bits != written->bits) {
            refuse(source, written->place, "the type of '%s' cannot hold this value", name);
        }
        if (!is_listed(marked, value)) {
            APPEND(reader->run, marked->listed_values, value);
        }
    }
}

/* ---- RQ_LOCAL variables ---- */

static void check_local_memory(parser *reader, const declarator *declared)
{
    const symbol *owner = reader->body.function;
    const signature *takes = owner ? owner->type->signature : NULL;
    const char *reason = NULL;
    if (!owner || !owner->function->is_kernel) {
        reason = "and only a block kernel itself can declare that: declare it there, and pass it on";
    } else if (!is_built_in_record(takes->parameters.items[0]->type, "rq_block")) {
        reason = "which is for block kernels: those that take an rq_block first";
    } else if (reader->body.thread_loop) {
        reason = "which the whole block shares: declare it outside the thread loops";
    } else if (is(reader->at, "=")) {
        reason = "which takes no initializer: fill it in a thread loop";
    } else if (!is_complete(declared->type) || size_of(declared->type) == 0 || is_variably_modified(declared->type)) {
        reason = "so it needs a constant size that is not zero: for any other, make it a parameter";
    }
    if (reason) {
        refuse(reader->source, declared->name, "'%s' is RQ_LOCAL, %s", declared->name->word->text, reason);
    }
    require_device_type(reader->source, declared->name, declared->type);
}

void check_not_called(unit *source, const symbol *named, const token *at)
{
    if (named->function->has_local_variables && at) {
        refuse(source, at,
               "kernel '%s' has RQ_LOCAL variables, so only a launch can run it: move its work into a helper",
               named->name->text);
    }
}

/* The kernel gains an RQ_LOCAL parameter, which points to the variable's first item and which the core supplies. */
void declare_local_memory(parser *reader, const declarator *declared, statement_list *into)
{
    unit *source = reader->source;
    token *name = declared->name;
    check_local_memory(reader, declared);
    reader->body.function->function->has_local_variables = true;
    check_not_called(source, reader->body.function, reader->body.function->function->called_at);
    const type *item = declared->type->kind == TYPE_ARRAY ? declared->type->target : declared->type;
    const type *pointer = qualified(reader->run, derive(reader->run, TYPE_POINTER, item), QUALIFIER_RESTRICT);
    symbol *parameter = new_variable(source, name->word->text, name, pointer);
    if (reader->scope == FILE_SCOPE + 2 &&
        !look_up(name)) { /* In the body's own block, the name can clash with none. */
        parameter->name = name->word;
    }
    parameter->is_parameter = parameter->is_local_memory = true;

    symbol *variable = declare(reader, SYMBOL_VARIABLE, name, declared->type);
    const uint32_t asked = declared->attributes.alignment, natural = alignment_of(declared->type);
    variable->alignment = asked > natural ? asked : natural;
    variable->reached_through = parameter;
    parameter->local_variable = variable;

    type *with_parameter = copy_type(reader->run, reader->body.function->type);
    signature *takes = duplicate(reader->run, with_parameter->signature, sizeof *takes);
    APPEND(reader->run, takes->parameters, parameter);
    with_parameter->signature = takes;
    reader->body.function->type = with_parameter;

    expression *aligned = call_built_in(source, name, "__builtin_assume_aligned", name_of(source, name, parameter),
                                        small_constant(source, name, (int)local_alignment(variable)), NULL);
    add_statement(into, new_statement(source, STATEMENT_EXPRESSION, name,
                                      assign(source, name, OPERATION_NONE, name_of(source, name, parameter), aligned)));
}
