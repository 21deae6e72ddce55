/*
 * Initializers. Designators and left-out braces are resolved here, into a tree with the shape of the object.
 *
 * Inside one pair of braces, a path leads from their object down to the part that the next value is for.
 */
#include "parser.h"

/* The most items that designators may spread out, in one array. */
#define MAX_ITEMS ((size_t)1 << 26)

/* One step down: the parts of `whole` from `first` to `last`. */
typedef struct step {
    const type *whole;
    size_t first, last;
} step;

typedef LIST(step) path;

/* The object that is being initialised. */
typedef struct filling {
    parser *reader;
    initializer *root;
    bool is_static;
} filling;

static initializer *read_value(filling *object, const type *of);

/* ---- Values ---- */

static bool is_string_for(const type *array, const expression *value)
{
    return array->kind == TYPE_ARRAY && value->kind == EXPRESSION_STRING && is_integer(array->target) &&
           size_of(array->target) == size_of(value->type->target);
}

static initializer *from_string(filling *object, const type *array, const expression *string)
{
    unit *source = object->reader->source;
    initializer *made = allocate(source->run, sizeof *made);
    for (size_t k = 0; k < string->type->length && k < array->length; k++) {
        const type *item = without(source->run, array->target, ALL_QUALIFIERS);
        APPEND(source->run, made->parts,
               single_value(source, integer_constant(source, string->place, item, string->units[k])));
    }
    return made;
}

static initializer *copy_parts(context *run, initializer *original)
{
    if (!original || original->value) {
        return original;
    }
    initializer *copy = allocate(run, sizeof *copy);
    for (size_t k = 0; k < original->parts.count; k++) {
        APPEND(run, copy->parts, copy_parts(run, original->parts.items[k]));
    }
    return copy;
}

/* As GNU C allows, a static object may start as a compound literal or as another constant one. */
static initializer *from_constant_object(filling *object, const expression *value)
{
    const symbol *original = value->kind == EXPRESSION_NAME || value->kind == EXPRESSION_LITERAL ? value->symbol : NULL;
    if (!original || !original->initial || (value->kind == EXPRESSION_NAME && !original->is_static)) {
        reject(object->reader->source, value->place, "the initializer of a static variable must be a constant");
    }
    for (size_t k = 0; k < original->initial->values.count; k++) {
        initializer *shared = original->initial->values.items[k];
        shared->value = fold_fully(object->reader->source, shared->value);
        APPEND(object->reader->run, object->root->values, shared);
    }
    return copy_parts(object->reader->run, original->initial);
}

static initializer *from_expression(filling *object, const type *of, expression *value)
{
    unit *source = object->reader->source;
    if (is_string_for(of, value)) {
        return from_string(object, of, value);
    }
    if (missing_on_devices(of) && is_null_constant(value)) {
        return NULL;
    }
    if (object->is_static && is_aggregate(of) && are_compatible(of, value->type)) {
        return from_constant_object(object, value);
    }
    value = convert(source, value, of);
    initializer *made = single_value(source, object->is_static ? fold_fully(source, value) : value);
    APPEND(source->run, object->root->values, made);
    return made;
}

/* ---- Paths ---- */

/* The first part from `index` on that takes a value. */
static size_t next_part(const type *whole, size_t index)
{
    while (whole->kind == TYPE_RECORD && part_type(whole, index) && only_pads(&whole->record->members.items[index])) {
        index++;
    }
    return index;
}

/* The type at a path's end, or NULL if that is past the last part. */
static const type *type_at(const path *way)
{
    return part_type(way->items[way->count - 1].whole, way->items[way->count - 1].last);
}

static void descend(parser *reader, path *way, const type *whole, size_t first, size_t last)
{
    if (is_built_in_record(whole, "rq_block")) {
        refuse(reader->source, reader->at, "an rq_block comes from the launch alone: pass on the kernel's own");
    }
    APPEND(reader->run, *way, ((step){whole, first, last}));
}

/* Moves on to the next part, out of any that are full. */
static void move_on(path *way)
{
    for (size_t k = 0; k < way->count; k++) {
        way->items[k].first = way->items[k].last;
    }
    for (;; way->count--) {
        step *last = &way->items[way->count - 1];
        last->first = last->last = is_union(last->whole) ? SIZE_MAX : next_part(last->whole, last->last + 1);
        if (way->count == 1 || type_at(way)) {
            return;
        }
    }
}

static void store(parser *reader, initializer *into, const step *first, const step *end, initializer *value)
{
    if (first->last >= MAX_ITEMS) {
        refuse(reader->source, reader->at, "an initializer may reach at most %zu items into an array", MAX_ITEMS);
    }
    if (is_union(first->whole) && into->parts.count != first->last + 1) {
        into->parts = (__typeof__(into->parts)){0};
    }
    while (!into->parts.items || into->parts.count <= first->last) {
        APPEND(reader->run, into->parts, NULL);
    }
    for (size_t k = first->first; k <= first->last; k++) {
        initializer **part = &into->parts.items[k];
        if (first + 1 == end) {
            *part = k < first->last ? copy_parts(reader->run, value) : value;
            continue;
        }
        if (!*part || (*part)->value) {
            *part = allocate(reader->run, sizeof **part);
        }
        store(reader, *part, first + 1, end, value);
    }
}

/* ---- Designators ---- */

static void read_member_designator(parser *reader, path *way, const type *whole)
{
    const token *name = expect_name(reader);
    for (const member *found = NULL; !found || !found->name; whole = found->type) {
        found = whole->kind == TYPE_RECORD ? find_member(whole->record, name->word) : NULL;
        if (!found) {
            reject(reader->source, name, "there is no member '%s' here", name->word->text);
        }
        const size_t index = (size_t)(found - whole->record->members.items);
        descend(reader, way, whole, index, index);
    }
}

static void read_item_designator(parser *reader, path *way, const type *whole)
{
    const token *place = advance(reader);
    const wide first = read_constant(reader)->bits, last = accept(reader, "...") ? read_constant(reader)->bits : first;
    expect(reader, "]");
    if (whole->kind != TYPE_ARRAY || first > last || last >= whole->length) {
        reject(reader->source, place, "this index is not within an array");
    }
    descend(reader, way, whole, (size_t)first, (size_t)last);
}

static void read_designators(parser *reader, path *way, const type *of)
{
    if (is_identifier(reader->at) && is(reader->at + 1, ":")) {
        way->count = 0;
        read_member_designator(reader, way, of);
        advance(reader);
    } else if (is(reader->at, ".") || is(reader->at, "[")) {
        for (way->count = 0; is(reader->at, ".") || is(reader->at, "["); of = type_at(way)) {
            (accept(reader, ".") ? read_member_designator : read_item_designator)(reader, way, of);
        }
        accept(reader, "=");
    }
}

/* ---- Braces ---- */

/* Reads the value for the path's end, which moves down into an aggregate whose braces are left out. */
static initializer *read_part(filling *object, path *way)
{
    parser *reader = object->reader;
    if (is(reader->at, "{")) {
        return read_value(object, type_at(way) ? type_at(way) : basic_type(TYPE_INT));
    }
    expression *value = read_assignment(reader);
    const type *of = type_at(way);
    for (; of && is_aggregate(of) && !is_string_for(of, value) &&
           !(of->kind == TYPE_RECORD && are_compatible(of, value->type));
         of = type_at(way)) {
        descend(reader, way, of, next_part(of, 0), next_part(of, 0));
    }
    return of ? from_expression(object, of, value) : NULL;
}

static initializer *read_parts(filling *object, const type *of)
{
    parser *reader = object->reader;
    initializer *made = allocate(reader->run, sizeof *made);
    path way = {0};
    descend(reader, &way, of, next_part(of, 0), next_part(of, 0));
    while (!is(reader->at, "}")) {
        read_designators(reader, &way, of);
        initializer *value = read_part(object, &way);
        if (type_at(&way)) { /* Compilers only warn of a value too many. */
            store(reader, made, way.items, way.items + way.count, value);
        }
        if (way.count > 1 || type_at(&way)) {
            move_on(&way);
        }
        if (!accept(reader, ",")) {
            break;
        }
    }
    return made;
}

static bool is_string_next(const parser *reader, const type *array)
{
    const token *after = reader->at;
    while (after->kind == TOKEN_STRING) {
        after++;
    }
    return array->kind == TYPE_ARRAY && is_integer(array->target) && after > reader->at &&
           (is(after, "}") || is(after, ","));
}

static initializer *read_value(filling *object, const type *of)
{
    parser *reader = object->reader;
    if (!accept(reader, "{")) {
        return from_expression(object, of, read_assignment(reader));
    }
    enter(reader);
    initializer *made = NULL;
    if (is_aggregate(of) && !is_string_next(reader, of)) {
        made = read_parts(object, of);
    } else {
        if (of->kind == TYPE_FOREIGN && !is(reader->at + 1, "}")) {
            require_device_type(reader->source, reader->at, of);
        }
        made = is(reader->at, "}") ? from_expression(object, of, small_constant(reader->source, reader->at, 0))
                                   : read_value(object, of);
        accept(reader, ",");
    }
    expect(reader, "}");
    leave(reader);
    return made;
}

/* Fails if a flexible array has values, but for that of a whole static object, for which it returns how many. */
static size_t flexible_length(filling *object, const token *place, const type *of, const initializer *given,
                              bool is_whole)
{
    size_t found = 0;
    for (size_t k = 0; given && item_type(of)->kind == TYPE_RECORD && k < given->parts.count; k++) {
        const type *part = part_type(of, k);
        const initializer *inner = given->parts.items[k];
        if (inner && size_of(part) == 0 && inner->parts.count > 0) {
            if (!is_whole || !object->is_static || is_union(of) || k + 1 < of->record->members.count) {
                reject(object->reader->source, place,
                       "only a static struct, and none inside another, can give a flexible array values");
            }
            found = inner->parts.count;
        }
        flexible_length(object, place, part, inner, false);
    }
    return found;
}

/* A struct like this one, with room for that many items in its flexible array. */
static const type *with_room(context *run, const type *of, size_t length)
{
    type *longer = copy_type(run, of);
    record *holder = longer->record = duplicate(run, of->record, sizeof *holder);
    holder->members.items = duplicate(run, holder->members.items, holder->members.count * sizeof(member));
    member *last = &holder->members.items[holder->members.count - 1];
    last->type = array_of(run, last->type->target, length);
    holder->size = (last->offset + size_of(last->type) + holder->alignment - 1) / holder->alignment * holder->alignment;
    holder->is_irregular |= last->alignment < natural_alignment(last->type);
    return longer;
}

void read_initializer(parser *reader, symbol *variable)
{
    const type *of = variable->type;
    require_complete(reader->source, variable->place, of->kind == TYPE_ARRAY ? of->target : of);
    filling object = {reader, allocate(reader->run, sizeof *object.root), variable->is_static};
    const initializer *read = read_value(&object, of);
    if (read && read->value) {
        *object.root = (initializer){.value = read->value};
    } else if (read) {
        object.root->parts = read->parts;
    }
    if (!is_complete(of)) {
        variable->type = array_of(reader->run, of->target, object.root->parts.count);
    }
    const size_t length = flexible_length(&object, variable->place, variable->type, object.root, true);
    variable->storage = length > 0 ? with_room(reader->run, of, length) : NULL;
    variable->initial = object.root;
    variable->order = ++reader->source->walks;
}
