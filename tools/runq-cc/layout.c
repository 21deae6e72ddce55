/* Lays out the kernels' arguments. The numbers come from an array that the user's compiler compiles and nobody runs. */
#include "build.h"
#include "files.h"
#include "module_format.h"

#include <inttypes.h>
#include <string.h>

/* The array starts with this, by which it is found in the object. */
static const uint64_t marker[] = {0x72756e712d636320, 0x70726f6265a5c3e1};

/* The size and alignment of an address or an offset among the arguments. */
#define SLOT_BYTES 8

/* The most bytes in one reducer's value or one item of RQ_LOCAL memory. */
#define MAX_ITEM_BYTES (1 << 20)

typedef struct probe {
    build *state;
    text code;
    LIST(uint64_t *) answers;
} probe;

static void ask(probe *questions, const token *place, const char *expression, uint64_t *answer)
{
    context *run = questions->state->run;
    put(&questions->code, "#line %" PRIu32 " %s\n(%s),\n", place->line, quoted(run, place->file->path), expression);
    APPEND(run, questions->answers, answer);
}

/* Asks for what a launcher spells out or asserts: the lengths of arrays, and the size of a struct or enum. */
static void ask_for_launcher(probe *questions, const argument *asked)
{
    const unit *source = &questions->state->source;
    const type *nameable = NULL;
    for (type *part = asked->type; part; part = part->target) {
        if (part->kind == TYPE_ARRAY && part->bounds.first != part->bounds.end) {
            ask(questions, asked->place, spell_tokens(source->run, part->bounds, FOR_HOST), &part->length);
        }
        if (underlying(part)->kind == TYPE_TAGGED && can_be_spelled(part)) {
            nameable = part;
        }
    }
    if (nameable && underlying(nameable)->symbol->is_defined) {
        ask(questions, asked->place, format(source->run, "sizeof(%s)", spell(source, nameable, "", FOR_HOST)),
            &underlying(nameable)->symbol->size);
    }
}

static void ask_about_argument(probe *questions, argument *asked)
{
    context *run = questions->state->run;
    const char *name = spell(&questions->state->source, asked->type, "", FOR_HOST);
    ask(questions, asked->place, format(run, "sizeof(%s)", name), &asked->size);
    ask(questions, asked->place, format(run, "_Alignof(%s)", name), &asked->alignment);
    if (asked->kind == RQ_PARAMETER_HOOKS) {
        ask(questions, asked->place, format(run, "rq_needs_barrier_%s", asked->mechanism->name->text),
            &asked->needs_barrier);
    }
    if (asked->kind != RQ_PARAMETER_LOCAL) {
        ask_for_launcher(questions, asked);
    }
}

static void measure(build *state)
{
    probe questions = {.state = state, .code = host_preamble(state)};
    put(&questions.code, "const unsigned long long rq_probe[] = {%#" PRIx64 ", %#" PRIx64 ",\n", marker[0], marker[1]);
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        const kernel *next = &state->source.kernels.items[k];
        for (size_t a = 0; a < next->arguments.count; a++) {
            ask_about_argument(&questions, &next->arguments.items[a]);
        }
    }
    put(&questions.code, "};\n");

    const char *path = scratch_path(&state->jobs, ".o");
    run_tool(state, compile_job(state, questions.code.bytes, "-w -O0 -g0", path));
    const text object = read_whole_file(state->run, path, SIZE_MAX);
    const char *found = memmem(object.bytes, object.size, marker, sizeof marker);
    const size_t needed = sizeof marker + questions.answers.count * sizeof(uint64_t);
    if (!found || needed > object.size - (size_t)(found - object.bytes)) {
        fail(state->run, TOOL_NAME, "'%s' did not make an ordinary object for this machine",
             state->options.compiler.items[0]);
    }
    for (size_t k = 0; k < questions.answers.count; k++) {
        memcpy(questions.answers.items[k], found + sizeof marker + k * sizeof(uint64_t), sizeof(uint64_t));
    }
}

static uint64_t round_up(uint64_t size, uint64_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static void check_measurements(const build *state, const argument *checked)
{
    const char *place = place_of(&state->source, checked->place);
    if (checked->alignment > RQ_MAX_ALIGNMENT) {
        fail(state->run, place, "parameter '%s' is aligned to %" PRIu64 " bytes, and the most is %d", checked->name,
             checked->alignment, RQ_MAX_ALIGNMENT);
    }
    if (checked->size == 0 || checked->size > MAX_ITEM_BYTES) {
        fail(state->run, place, "parameter '%s' has a type of %" PRIu64 " bytes, which no device can take",
             checked->name, checked->size);
    }
    const type *heart = innermost(checked->type);
    if (checked->kind != RQ_PARAMETER_LOCAL && is_enum(heart) && heart->symbol->size != sizeof(int) &&
        launcher_base(&state->source, checked->type)->kind == TYPE_ARITHMETIC) {
        fail(state->run, place, "parameter '%s' is an enum that is not the size of an int: define it in a header",
             checked->name);
    }
}

/* Places an argument after those that `info` has so far. */
static rq_parameter_info place_argument(const argument *next, rq_kernel_info *info)
{
    rq_parameter_info placed = {.name = next->name, .kind = next->kind};
    placed.size = (uint32_t)next->size;
    placed.alignment = (uint32_t)next->alignment;
    if (next->kind == RQ_PARAMETER_REDUCER || next->kind == RQ_PARAMETER_LOCAL) {
        placed.item_size = placed.size;
        placed.item_alignment = placed.alignment;
        placed.size = placed.alignment = SLOT_BYTES;
    }
    placed.offset = (uint32_t)round_up(info->argument_size, placed.alignment);
    info->argument_size = placed.offset + placed.size;

    if (next->kind == RQ_PARAMETER_REDUCER) {
        placed.value_offset = (uint32_t)round_up(info->value_size, placed.item_alignment);
        info->value_size = placed.value_offset + placed.item_size;
    } else if (next->kind == RQ_PARAMETER_HOOKS) {
        info->flags |= RQ_KERNEL_HAS_HOOKS | (next->needs_barrier ? RQ_KERNEL_NEEDS_BARRIER : 0);
    }
    return placed;
}

static rq_kernel_info describe_kernel(const build *state, const kernel *described)
{
    rq_parameter_info *parameters = allocate(state->run, described->arguments.count * sizeof *parameters);
    rq_kernel_info info = {.name = described->function->name->text, .rank = described->rank, .parameters = parameters};
    info.flags = described->uses_grid_barrier ? RQ_KERNEL_USES_GRID_BARRIER : 0;
    uint32_t value_alignment = 1;
    for (; info.parameter_count < described->arguments.count; info.parameter_count++) {
        const argument *next = &described->arguments.items[info.parameter_count];
        check_measurements(state, next);
        parameters[info.parameter_count] = place_argument(next, &info);
        if (info.argument_size > RQ_MAX_ARGUMENT_BYTES) {
            fail(state->run, place_of(&state->source, next->place),
                 "with '%s', the arguments of kernel '%s' take %" PRIu32 " bytes, and the most is %d (4 KB): pass a "
                 "pointer to device memory",
                 next->name, info.name, info.argument_size, RQ_MAX_ARGUMENT_BYTES);
        }
        if (info.value_size > MODULE_MAX_VALUE_BYTES) {
            fail(state->run, place_of(&state->source, next->place),
                 "with '%s', the reducers of kernel '%s' take %" PRIu32 " bytes, and the most is %d (1 MiB)",
                 next->name, info.name, info.value_size, MODULE_MAX_VALUE_BYTES);
        }
        if (next->kind == RQ_PARAMETER_REDUCER && next->alignment > value_alignment) {
            value_alignment = (uint32_t)next->alignment;
        }
    }
    info.value_size = (uint32_t)round_up(info.value_size, value_alignment);
    return info;
}

void lay_out_kernels(build *state)
{
    measure(state);
    state->kernels = allocate(state->run, state->source.kernels.count * sizeof *state->kernels);
    for (uint32_t k = 0; k < state->source.kernels.count; k++) {
        state->kernels[k] = describe_kernel(state, &state->source.kernels.items[k]);
        state->kernels[k].index = k;
    }
}
