/* What a binding for another language needs beyond the parameters' types, as the JSON of module_sections.h. */
#include "build.h"
#include "support/json_quote.h"

#include <inttypes.h>

static void put_piece(void *out, const char *bytes, size_t size)
{
    put_bytes(out, bytes, size);
}

/* Starts the next item of an array or object, unless it is the first. */
static void put_comma(text *out)
{
    const char last = out->bytes[out->size - 1];
    put(out, "%s", last == '[' || last == '{' ? "" : ",");
}

static void put_name(text *out, const char *key, const char *name)
{
    put_comma(out);
    put(out, "\"%s\":", key);
    json_quote(name, put_piece, out);
}

static bool is_known_struct(const type *of)
{
    return of->kind == TYPE_RECORD && of->record->shared_number > 0;
}

static void put_struct_number(text *out, const type *of)
{
    if (is_known_struct(of)) {
        put(out, ",\"struct\":%zu", of->record->shared_number);
    }
}

static void put_member(text *out, const member *described)
{
    const type *item = item_type(described->type);
    put_comma(out);
    put(out, "{");
    put_name(out, "name", described->name->text);
    put(out, ",\"offset\":%" PRIu64 ",\"class\":%d,\"size\":%" PRIu64, described->offset, class_of(item),
        size_of(item));
    put_struct_number(out, item);
    put(out, ",\"bits\":%u,\"shape\":[", described->is_bit_field ? described->width : 0);
    for (const type *array = described->type; array->kind == TYPE_ARRAY; array = array->target) {
        put_comma(out);
        put(out, "%" PRIu64, is_complete(array) ? array->length : 0);
    }
    put(out, "]}");
}

static void put_struct(text *out, const record *described)
{
    const word *name = described->typedef_name ? described->typedef_name : described->name;
    const member_list members = named_members(out->run, described);
    put_comma(out);
    put(out, "\"%zu\":{", described->shared_number);
    put_name(out, "name", name ? name->text : "");
    put(out, ",\"size\":%" PRIu64 ",\"alignment\":%" PRIu32 ",\"members\":[", described->size, described->alignment);
    for (size_t k = 0; k < members.count; k++) {
        put_member(out, &members.items[k]);
    }
    put(out, "]}");
}

static void put_parameter(text *out, const kernel *owner, const argument *described)
{
    const type *subject = subject_of(described), *item = item_type(subject);
    const bool is_pointer = described->kind == RQ_PARAMETER_POINTER;
    put_comma(out);
    put(out, "{");
    put_name(out, "kernel", owner->function->name->text);
    put_name(out, "name", described->name);
    put_struct_number(out, item);
    if (is_pointer && subject != item && is_complete(subject)) {
        put(out, ",\"row_size\":%" PRIu64, size_of(subject));
    }
    put(out, "%s", is_pointer && (is_enum(item) || item->kind == TYPE_CHAR) ? ",\"either_sign\":true" : "");
    put(out, "%s}", is_pointer && described->touches_each_item ? ",\"touches_each_item\":true" : "");
}

const char *describe_for_bindings(const build *state)
{
    text out = new_text(state->run);
    put(&out, "{\"structs\":{");
    for (size_t k = 0; k < state->shared.count; k++) {
        if (is_known_struct(state->shared.items[k].type)) {
            put_struct(&out, state->shared.items[k].type->record);
        }
    }
    put(&out, "},\"parameters\":[");
    for (size_t k = 0; k < state->source.kernels.count; k++) {
        const kernel *next = &state->source.kernels.items[k];
        for (size_t a = 0; a < next->arguments.count; a++) {
            put_parameter(&out, next, &next->arguments.items[a]);
        }
    }
    put(&out, "]}");
    return out.bytes;
}
