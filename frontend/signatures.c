/* Decides from a kernel's signature how it is launched and what each argument is. */
#include "parser.h"

#include <string.h>

/* A kernel whose signature is being read. */
typedef struct signature {
    unit *source;
    kernel *kernel;
    const char *name;
} signature;

static _Noreturn void refuse_kernel(const signature *read, const token *at, const char *reason)
{
    fail(read->source->run, place_of(read->source, at), "kernel '%s' %s", read->name, reason);
}

static _Noreturn void refuse_argument(const signature *read, const argument *bad, const char *reason)
{
    fail(read->source->run, place_of(read->source, bad->place), "parameter '%s' of kernel '%s' %s", bad->name,
         read->name, reason);
}

/* The reducer or the typedef with hooks that a type is, directly or through other typedefs. */
static const symbol *mechanism_of(const type *of)
{
    for (; of && (of->kind == TYPE_TYPEDEF || of->kind == TYPE_TAGGED); of = of->target) {
        if (of->symbol->reduces || of->symbol->hooks) {
            return of->symbol->reduces ? of->symbol : of->symbol->hooks;
        }
    }
    return NULL;
}

/* Checks the type of what a launcher passes or receives. */
static void check_passed_type(const signature *read, const argument *checked)
{
    const type *heart = innermost(checked->type);
    const symbol *by_value = checked->kind == RQ_PARAMETER_VALUE ? mechanism_of(checked->type) : NULL;
    if (heart->kind == TYPE_FUNCTION) {
        refuse_argument(read, checked, "is a function pointer, and a device cannot call the host's code");
    }
    if (heart->kind == TYPE_TAGGED && heart->symbol->holds_function_pointer) {
        refuse_argument(read, checked, "holds a function pointer, and a device cannot call the host's code");
    }
    if (involves_block(checked->type)) {
        refuse_argument(read, checked, "is an rq_block, which can only come first");
    }
    if (by_value && by_value->reduces) {
        refuse_argument(read, checked, "is a reducer, so it must be a pointer");
    }
    if (heart->kind == TYPE_OPAQUE || !can_be_spelled(checked->type)) {
        refuse_argument(read, checked, "has a type that a launcher cannot name: write it out, with no __typeof__");
    }
    if (!launcher_base(read->source, checked->type)) {
        refuse_argument(
            read, checked,
            "has a struct type that its launcher cannot see: define the struct in a header with no kernels");
    }
}

static argument read_argument(const signature *read, const parameter *declared)
{
    if (!declared->symbol) {
        refuse_kernel(read, declared->place, "has a parameter with no name");
    }
    const type *meaning = underlying(declared->type);
    const bool is_pointer = meaning->kind == TYPE_POINTER;
    const symbol *mechanism = is_pointer ? mechanism_of(meaning->target) : NULL;
    argument found = {.name = declared->symbol->name->text, .place = declared->place, .type = declared->type};
    found.kind = is_pointer ? RQ_PARAMETER_POINTER : RQ_PARAMETER_VALUE;

    if (declared->is_local) {
        if (read->kernel->rank > 0) {
            refuse_argument(read, &found, "is RQ_LOCAL, which is for block kernels: those that take an rq_block first");
        }
        if (!is_pointer || is_arithmetic(meaning->target, "void") || !can_be_spelled(meaning->target)) {
            refuse_argument(read, &found, "is RQ_LOCAL, so it must point to the type of its items");
        }
        found.kind = RQ_PARAMETER_LOCAL;
        found.type = meaning->target;
    } else if (mechanism) {
        found.kind = mechanism->reduces ? RQ_PARAMETER_REDUCER : RQ_PARAMETER_HOOKS;
        found.type = mechanism->reduces ? mechanism->reduces : meaning->target;
        found.mechanism = mechanism;
    }
    found.type = without(read->source->run, found.type, QUALIFIER_CONST | QUALIFIER_VOLATILE);
    return found;
}

/* Sets the rank, and returns how many parameters the launch itself supplies. */
static size_t read_leading_parameters(const signature *read, const type *function)
{
    const parameter *parameters = function->parameters.items;
    if (function->parameters.count > 0 && is_written_as(parameters[0].type, "rq_block")) {
        return 1;
    }
    size_t rank = 0;
    while (rank < function->parameters.count && is_written_as(parameters[rank].type, "rq_index")) {
        rank++;
    }
    if (rank == 0) {
        refuse_kernel(read, read->kernel->function->place, "must take an rq_index or an rq_block first, so spelled");
    }
    if (rank > RQ_MAX_RANK) {
        refuse_kernel(read, parameters[RQ_MAX_RANK].place,
                      "starts with more than 4 rq_index parameters: a size right after the indices is an int64_t");
    }
    read->kernel->rank = (int32_t)rank;
    return rank;
}

static void read_signature(const signature *read)
{
    const symbol *function = read->kernel->function;
    if (!function->is_defined || function->type->kind != TYPE_FUNCTION) {
        refuse_kernel(read, function->place, "is declared but never defined");
    }
    if (read->name[strspn(read->name, NAME_CHARACTERS)]) {
        refuse_kernel(read, function->place, "needs a name of ASCII letters, digits and underscores");
    }
    if (!is_arithmetic(function->type->target, "void")) {
        refuse_kernel(read, function->place, "must return void: results leave through a pointer or a reducer");
    }
    if (function->type->is_variadic) {
        refuse_kernel(read, function->place, "is variadic, and a launch has a fixed list of arguments");
    }
    for (size_t k = read_leading_parameters(read, function->type); k < function->type->parameters.count; k++) {
        const argument found = read_argument(read, &function->type->parameters.items[k]);
        if (found.kind != RQ_PARAMETER_LOCAL) {
            check_passed_type(read, &found);
        }
        APPEND(read->source->run, read->kernel->arguments, found);
    }
}

void read_signatures(unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        source->kernels.items[k].function->place->file->has_kernels = true;
    }
    for (size_t k = 0; k < source->kernels.count; k++) {
        kernel *next = &source->kernels.items[k];
        read_signature(&(signature){source, next, next->function->name->text});
    }
}
