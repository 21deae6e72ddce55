/* Writes a Fortran module of the launchers, on top of the module `runq`. */
#include "build.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The names that a launcher uses itself. Fortran ignores case. */
static const char own_names[] = "queue range args status c_... rq_... argument_...";

/* Fortran has no unsigned integers, so an integer is known by its size alone. */
const char *fortran_scalar(context *run, const type *of)
{
    if (of->kind == TYPE_POINTER || of->kind == TYPE_BOOL) {
        return of->kind == TYPE_POINTER ? "type(c_ptr)" : "logical(c_bool)";
    }
    if (is_floating(real_type(of)) && !missing_on_devices(of)) {
        return format(run, of->kind == TYPE_COMPLEX ? "complex(c_%s_complex)" : "real(c_%s)",
                      basic_name(real_type(of)->kind));
    }
    return is_integer(of) && size_of(of) <= sizeof(int64_t) ? format(run, "integer(c_int%d_t)", 8 * (int)size_of(of))
                                                            : NULL;
}

/* A struct goes by its number here, so that no parameter's name can hide it. */
static const char *value_type(const build *state, const argument *passed)
{
    const char *scalar = fortran_scalar(state->run, passed->type);
    if (scalar) {
        return scalar;
    }
    if (passed->type->kind != TYPE_RECORD) {
        fail(state->run, place_of(&state->source, passed->parameter->place),
             "Fortran has no type for parameter '%s': put it in a struct", passed->name);
    }
    return format(state->run, "type(rq_type_%zu)", passed->type->record->shared_number);
}

static const char *dummy_type(const build *state, const argument *passed, bool results_are_addresses)
{
    if (passed->kind == RQ_PARAMETER_LOCAL) {
        return "integer(c_int64_t), value";
    }
    if (is_array_sum(passed)) {
        return "type(c_ptr), value";
    }
    if (passed->kind == RQ_PARAMETER_REDUCER) {
        return results_are_addresses ? "type(c_ptr), value" : value_type(state, passed);
    }
    const bool is_scalar = fortran_scalar(state->run, passed->type);
    return format(state->run, "%s, %s", value_type(state, passed), is_scalar ? "value" : "intent(in)");
}

bool is_fortran_name(const char *name)
{
    return isalpha((unsigned char)name[0]) && !name[strspn(name, NAME_CHARACTERS)] && strlen(name) <= MAX_FORTRAN_NAME;
}

/* The parameter's own name, so that it can be given by keyword, unless Fortran cannot take that. */
static const char *dummy_name(context *run, const kernel *launched, size_t index)
{
    const char *name = launched->arguments.items[index].name;
    const char *lower = in_lower_case(run, name);
    bool is_usable = is_fortran_name(name) && !is_one_of(lower, own_names) && !strstr(lower, "_launch");
    for (size_t k = 0; k < index; k++) {
        is_usable &= strcasecmp(launched->arguments.items[k].name, name) != 0;
    }
    return is_usable ? name : format(run, "argument_%zu", index + 1);
}

/* The dummy that follows an array sum's. */
static const char *length_name(context *run, const kernel *launched, size_t index)
{
    const char *name = format(run, "%s_length", dummy_name(run, launched, index));
    bool is_usable = is_fortran_name(name);
    for (size_t k = 0; k < launched->arguments.count; k++) {
        is_usable &= strcasecmp(launched->arguments.items[k].name, name) != 0;
    }
    return is_usable ? name : format(run, "argument_%zu_length", index + 1);
}

/* Points rq_arguments at the dummies. For a result by reference, the argument is a variable that holds its address. */
static void put_addresses(text *out, const kernel *launched, bool results_are_addresses)
{
    for (size_t k = 0; k < launched->arguments.count; k++) {
        const char *name = dummy_name(out->run, launched, k);
        if (launched->arguments.items[k].kind == RQ_PARAMETER_REDUCER && !results_are_addresses) {
            put(out, "    rq_results(%zu) = c_loc(%s)\n", k + 1, name);
            name = format(out->run, "rq_results(%zu)", k + 1);
        } else if (is_array_sum(&launched->arguments.items[k])) {
            put(out, "    rq_array_%zu = rq_array(%s, &\n        %s, 0_c_int64_t)\n", k + 1, name,
                length_name(out->run, launched, k));
            name = format(out->run, "rq_array_%zu", k + 1);
        }
        put(out, "    rq_arguments(%zu) = c_loc(%s)\n", k + 1, name);
    }
}

static void put_launcher(text *out, const build *state, size_t index, const char *name, bool results_are_addresses)
{
    const kernel *launched = &state->source.kernels.items[index];
    const size_t count = launched->arguments.count;
    const char *shape = launched->rank > 0 ? "range" : "args";
    put(out, "\n  function %s(queue, %s", name, shape);
    for (size_t k = 0; k < count; k++) {
        put(out, ", &\n      %s", dummy_name(state->run, launched, k));
        if (is_array_sum(&launched->arguments.items[k])) {
            put(out, ", &\n      %s", length_name(state->run, launched, k));
        }
    }
    put(out, ") result(status)\n    type(c_ptr), value :: queue\n");
    put(out, "    type(%s), intent(in) :: %s\n", launched->rank > 0 ? "rq_range" : "rq_launch_args", shape);
    for (size_t k = 0; k < count; k++) {
        put(out, "    %s, target :: %s\n", dummy_type(state, &launched->arguments.items[k], results_are_addresses),
            dummy_name(state->run, launched, k));
        if (is_array_sum(&launched->arguments.items[k])) {
            put(out, "    integer(c_int64_t), value :: %s\n", length_name(state->run, launched, k));
            put(out, "    type(rq_array), target :: rq_array_%zu\n", k + 1);
        }
    }
    put(out, "    integer(c_int) :: status\n    type(c_ptr), target :: rq_arguments(%zu), rq_results(%zu)\n\n",
        count + 1, count + 1);
    put(out, "    rq_results = c_null_ptr\n    rq_arguments = rq_results\n");
    put_addresses(out, launched, results_are_addresses);
    put(out, "    status = %s(queue, rq_kernel(rq_module(), %zu), %s, rq_arguments)\n  end function\n",
        launched->rank > 0 ? "rq_launch_loop" : "rq_launch_blocks", index, shape);
}

static void put_launch_interface(text *out, const char *name, const char *shape)
{
    put(out,
        "    integer(c_int) function %s(queue, kernel, shape, arguments) bind(C)\n"
        "      import\n"
        "      type(c_ptr), value :: queue\n"
        "      type(rq_kernel), intent(in) :: kernel\n"
        "      type(%s), intent(in) :: shape\n"
        "      type(c_ptr), intent(in) :: arguments(*)\n"
        "    end function\n",
        name, shape);
}

static void put_declarations(text *out, const build *state)
{
    put(out, "\n  type, bind(C) :: rq_kernel\n    type(c_ptr) :: module\n    integer(c_int32_t) :: index\n");
    put(out, "  end type\n\n  type, bind(C) :: rq_array\n    type(c_ptr) :: items\n");
    put(out, "    integer(c_int64_t) :: length, copy\n  end type\n\n  interface\n");
    put(out, "    type(c_ptr) function rq_module() &\n        bind(C, name=\"rq_fortran_%s\")\n",
        state->symbol + strlen("rq_"));
    put(out, "      import\n    end function\n");
    put_launch_interface(out, "rq_launch_loop", "rq_range");
    put_launch_interface(out, "rq_launch_blocks", "rq_launch_args");
    put(out, "  end interface\n");
}

static const char *launcher_name(const build *state, size_t index, const char *ending)
{
    const symbol *defined = state->source.kernels.items[index].function;
    const char *name = format(state->run, "%s%s%s", state->options.prefix, defined->name->text, ending);
    if (!is_fortran_name(name)) {
        fail(state->run, place_of(&state->source, defined->place),
             "'%s' is no Fortran name: those start with a letter and have at most %d characters", name,
             MAX_FORTRAN_NAME);
    }
    for (size_t k = 0; k < index; k++) {
        if (strcasecmp(state->kernels[k].name, defined->name->text) == 0) {
            fail(state->run, place_of(&state->source, defined->place),
                 "Fortran ignores case, so it cannot tell kernel '%s' from '%s'", defined->name->text,
                 state->kernels[k].name);
        }
    }
    return name;
}

static const char *module_name(const build *state)
{
    context *run = state->run;
    const char *name = format(run, "%s%s_rq", state->options.prefix, plain_name(run, state->options.name));
    if (!is_fortran_name(name)) {
        fail(run, TOOL_NAME,
             "'%s' cannot name a Fortran module: shorten the file's name, or start it or --prefix with "
             "a letter",
             name);
    }
    return name;
}

const char *fortran_types_module_name(const build *state)
{
    return format(state->run, "%.*s_types", MAX_FORTRAN_NAME - (int)strlen("_types"), module_name(state));
}

static void put_type_imports(text *out, const build *state)
{
    for (size_t k = 0; k < state->shared.count; k++) {
        const shared_type *next = &state->shared.items[k];
        if (next->fortran_name) {
            put(out, "  use %s, only: &\n      rq_type_%zu => %s\n",
                next->is_in_runq_module ? "runq" : fortran_types_module_name(state), k + 1, next->fortran_name);
        }
    }
}

text fortran_module(const build *state)
{
    text out = new_text(state->run), launchers = new_text(state->run);
    put(&out, "module %s\n", module_name(state));
    put(&out, "  use, intrinsic :: iso_c_binding\n  use runq, only: rq_range, rq_launch_args\n");
    put_type_imports(&out, state);
    put(&out, "  implicit none\n  private\n");
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        for (int form = 0; form < (state->kernels[k].value_size > 0 ? 2 : 1); form++) {
            const char *launcher = launcher_name(state, k, form ? "_launch_at" : "_launch");
            put(&out, "  public :: %s\n", launcher);
            put_launcher(&launchers, state, k, launcher, form == 1);
        }
    }
    put_declarations(&out, state);
    put(&out, "\ncontains\n%s\nend module\n", launchers.bytes);
    return out;
}
