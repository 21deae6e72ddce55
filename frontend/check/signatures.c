/* Decides from a kernel's signature how it is launched and what each argument is. */
#include "check.h"

static _Noreturn void refuse_kernel(unit *source, const kernel *read, const token *at, const char *reason)
{
    refuse(source, at, "kernel '%s' %s", read->function->name->text, reason);
}

static _Noreturn void refuse_parameter(unit *source, const kernel *read, const symbol *bad, const char *reason)
{
    refuse(source, bad->place, "parameter '%s' of kernel '%s' %s", bad->name->text, read->function->name->text, reason);
}

static bool is_written_as(const type *of, const char *name)
{
    return of->alias && of->alias->is_provided && same(of->alias->name->text, name);
}

/* The reducer or the typedef with hooks that a type is, directly or through other typedefs. */
static mechanism *mechanism_of(const type *of)
{
    for (const symbol *alias = of->alias; alias; alias = alias->type->alias) {
        if (alias->mechanism) {
            return alias->mechanism;
        }
    }
    return of->kind == TYPE_RECORD ? of->record->mechanism : NULL;
}

/* Checks the type of what a launcher passes or receives. */
static void check_passed_type(unit *source, const kernel *read, const argument *checked)
{
    const type *heart = innermost(checked->type);
    const mechanism *named = mechanism_of(heart);
    const char *reason = NULL;
    if (heart->kind == TYPE_FUNCTION) {
        reason = "is a function pointer, and a device cannot call the host's code: pass an enum, and switch on it";
    } else if (heart->kind == TYPE_RECORD && heart->record->holds_function_pointer) {
        reason = "holds a function pointer, and a device cannot call the host's code: pass an enum, and switch on it";
    } else if (is_built_in_record(heart, "rq_block")) {
        reason = "is an rq_block, which can only come first";
    } else if (named && named->reduces) {
        reason = "is a reducer, so it must be a pointer, and a plain one";
    } else if (named && named->sums) {
        reason = "is an array sum, so it must be a pointer, and a plain one";
    } else if (missing_on_devices(heart)) {
        reason = format(source->run, "needs %s, which devices lack", missing_on_devices(heart));
    }
    if (reason) {
        refuse_parameter(source, read, checked->parameter, reason);
    }
}

static argument read_argument(unit *source, const kernel *read, const symbol *declared)
{
    if (!declared->name) {
        refuse_kernel(source, read, declared->place, "has a parameter with no name");
    }
    const type *pointee = declared->type->kind == TYPE_POINTER ? declared->type->target : NULL;
    argument found = {.parameter = declared, .name = declared->name->text, .type = declared->type};
    found.kind = pointee ? RQ_PARAMETER_POINTER : RQ_PARAMETER_VALUE;
    if (declared->is_local_memory) {
        if (read->rank > 0) {
            refuse_parameter(source, read, declared,
                             "is RQ_LOCAL, which is for block kernels: those that take an rq_block first");
        }
        if (!pointee || !is_complete(pointee) || has_run_time_size(pointee) || missing_on_devices(pointee)) {
            refuse_parameter(source, read, declared,
                             "is RQ_LOCAL, so it must point to the type of its items, of a fixed size");
        }
        found.kind = RQ_PARAMETER_LOCAL;
        found.type = pointee;
    } else if (pointee && mechanism_of(pointee)) {
        found.mechanism = mechanism_of(pointee);
        found.kind = found.mechanism->reduces ? RQ_PARAMETER_REDUCER : RQ_PARAMETER_HOOKS;
        found.type = found.mechanism->reduces ? found.mechanism->reduces : pointee;
        found.type = found.mechanism->sums ? word_for(source, "rq_array")->built_in->type : found.type;
    }
    found.type = without(source->run, found.type, QUALIFIER_CONST | QUALIFIER_VOLATILE);
    if (found.kind != RQ_PARAMETER_LOCAL) {
        check_passed_type(source, read, &found);
    }
    require_complete(source, declared->place, found.type);
    return found;
}

/* Sets the rank, and returns how many parameters the launch itself supplies. */
static size_t read_leading_parameters(unit *source, kernel *read, const signature *takes)
{
    symbol **parameters = takes->parameters.items;
    if (takes->parameters.count > 0 && is_written_as(parameters[0]->type, "rq_block")) {
        return 1;
    }
    size_t rank = 0;
    while (rank < takes->parameters.count && is_written_as(parameters[rank]->type, "rq_index")) {
        rank++;
    }
    if (rank == 0) {
        refuse_kernel(source, read, read->function->place, "must take an rq_index or an rq_block first, so spelled");
    }
    if (rank > RQ_MAX_RANK) {
        refuse_kernel(source, read, parameters[RQ_MAX_RANK]->place,
                      "starts with more than 4 rq_index parameters: a size right after the indices is an int64_t");
    }
    for (size_t k = 0; k < rank; k++) {
        if (parameters[k]->is_special) {
            refuse_kernel(source, read, parameters[k]->place,
                          "cannot specialize an index: a size right after the indices is an int64_t");
        }
    }
    read->rank = (int32_t)rank;
    return rank;
}

static void read_signature(unit *source, kernel *read)
{
    const symbol *defined = read->function;
    const signature *takes = defined->type->signature;
    const char *name = defined->name->text, *reason = NULL;
    if (!defined->function->tokens.first) {
        reason = "is declared but never defined";
    } else if (name[strspn(name, NAME_CHARACTERS)]) {
        reason = "needs a name of ASCII letters, digits and underscores";
    } else if (defined->type->target->kind != TYPE_VOID) {
        reason = "must return void: results leave through a pointer or a reducer";
    } else if (takes->is_variadic) {
        reason = "is variadic, and a launch has a fixed list of arguments";
    }
    if (reason) {
        refuse_kernel(source, read, defined->place, reason);
    }
    defined->place->file->has_kernels = true;
    for (size_t k = read_leading_parameters(source, read, takes); k < takes->parameters.count; k++) {
        const argument found = read_argument(source, read, takes->parameters.items[k]);
        APPEND(source->run, read->arguments, found);
    }
}

void read_signatures(unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        read_signature(source, &source->kernels.items[k]);
    }
}
