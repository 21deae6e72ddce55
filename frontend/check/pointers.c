/* Objects, and sets of places in them. */
#include "effects.h"

#include <limits.h>

/* How many copies and casts of a variable are followed. */
#define MAX_COPIES 16

object *new_object(unit *source, object_kind kind, symbol *variable)
{
    object *made = allocate(source->run, sizeof *made);
    const bool is_static = kind == OBJECT_VARIABLE && variable->is_static;
    const place start = {.object = made, .is_exact = kind <= OBJECT_POINTEE && !is_static};
    made->kind = kind;
    made->number = is_static ? UINT_MAX - is_const(variable->type) : ++source->walks;
    made->variable = variable;
    made->whole = (place_set){duplicate(source->run, &start, sizeof start), 1};
    return made;
}

object *object_of(unit *source, symbol *variable)
{
    if (!variable->object) {
        variable->object = new_object(source, OBJECT_VARIABLE, variable);
    }
    return variable->object;
}

object *unknown_object(const summary *of)
{
    return of->outer.items[of->outer.count - 1];
}

/* ---- Sets ---- */

static bool covers_place(const place *known, const place *other)
{
    return !known->is_exact || (other->is_exact && known->index == other->index && known->stride == other->stride &&
                                known->low == other->low && known->high == other->high);
}

static bool covers(place_set known, place_set other)
{
    size_t at = 0;
    for (size_t k = 0; known.items != other.items && k < other.count; k++) {
        while (at < known.count && known.items[at].object->number < other.items[k].object->number) {
            at++;
        }
        if (at == known.count || known.items[at].object->number != other.items[k].object->number ||
            !covers_place(&known.items[at], &other.items[k])) {
            return false;
        }
    }
    return true;
}

place_set united(unit *source, place_set left, place_set right)
{
    if (covers(left, right)) {
        return left;
    }
    if (covers(right, left)) {
        return right;
    }
    place *both = allocate(source->run, (left.count + right.count) * sizeof *both);
    size_t count = 0;
    for (size_t l = 0, r = 0; l < left.count || r < right.count; count++) {
        if (r == right.count || (l < left.count && left.items[l].object->number < right.items[r].object->number)) {
            both[count] = left.items[l++];
        } else if (l == left.count || left.items[l].object->number != right.items[r].object->number) {
            both[count] = right.items[r++];
        } else {
            both[count] = left.items[l++];
            both[count].is_exact &= covers_place(&both[count], &right.items[r++]);
        }
    }
    if (count > MAX_TARGETS) {
        refuse(source, source->current->place,
               "a pointer in '%s' may lead to more than %d variables and parameters: put them in an array",
               source->current->name->text, MAX_TARGETS);
    }
    return (place_set){both, count};
}

void learn(analysis *state, place_set *known, place_set more)
{
    if (!covers(*known, more)) {
        *known = united(state->source, *known, more);
        state->has_learnt = true;
    }
}

place_set blurred(unit *source, place_set exact)
{
    return shifted(source, exact, (place){.is_exact = false});
}

place_set shifted(unit *source, place_set from, place by)
{
    bool has_exact = false;
    for (size_t k = 0; k < from.count; k++) {
        has_exact |= from.items[k].is_exact;
    }
    if (!has_exact || (by.is_exact && !by.index && by.low == 0 && by.high == 0)) {
        return from;
    }
    place *moved = duplicate(source->run, from.items, from.count * sizeof *moved);
    for (place *next = moved; next < moved + from.count; next++) {
        next->is_exact = next->is_exact && by.is_exact && !(next->index && by.index) &&
                         !__builtin_add_overflow(next->low, by.low, &next->low) &&
                         !__builtin_add_overflow(next->high, by.high, &next->high);
        if (by.index) {
            next->index = by.index;
            next->stride = by.stride;
        }
    }
    return (place_set){moved, from.count};
}

/* ---- Following pointers ---- */

typedef struct address_finder {
    visitor walk;
    unit *source;
    place_set found;
    bool has_integer_address;
} address_finder;

static void note_static_address(visitor *walk, expression *visited)
{
    address_finder *finder = (address_finder *)walk;
    symbol *named = visited->kind == EXPRESSION_NAME && visited->symbol->is_static ? visited->symbol : NULL;
    finder->has_integer_address |=
        visited->kind == EXPRESSION_CONSTANT && visited->type->kind == TYPE_POINTER && visited->bits;
    if (named) {
        finder->found = united(finder->source, finder->found, object_of(finder->source, named)->whole);
    }
}

static_pointers find_static_pointers(unit *source)
{
    address_finder finder = {.walk = {note_static_address, NULL}, .source = source};
    for (size_t k = 0; k < source->statics.count; k++) {
        visit_initializer(&finder.walk, source->statics.items[k]->initial);
    }
    for (size_t k = 0; k < source->inner_statics.count; k++) {
        visit_initializer(&finder.walk, source->inner_statics.items[k]->initial);
    }
    return (static_pointers){finder.found, finder.has_integer_address};
}

place_set load(analysis *state, place_set from)
{
    unit *source = state->source;
    place_set found = {0};
    bool has_static = false;
    for (size_t k = 0; k < from.count; k++) {
        const object *holder = from.items[k].object;
        if (holder->kind == OBJECT_VARIABLE) {
            has_static |= holder->variable->is_static;
            found = united(source, found, holder->contents);
        } else {
            const object *beyond =
                holder->kind == OBJECT_UNKNOWN ? holder : state->summary->outer.items[2 * holder->parameter + 1];
            found = united(source, united(source, found, beyond->whole), state->summary->stored);
        }
    }
    if (has_static && state->statics.has_integer_address) {
        found = united(source, found, unknown_object(state->summary)->whole);
    }
    return has_static ? united(source, found, state->statics.targets) : found;
}

place_set load_deeply(analysis *state, place_set from)
{
    place_set found = blurred(state->source, load(state, from));
    for (size_t count = 0; count < found.count;) {
        count = found.count;
        found = united(state->source, found, blurred(state->source, load(state, found)));
    }
    return found;
}

const symbol *original_variable(const expression *value, uint64_t size)
{
    for (unsigned copies = 0; value && copies < MAX_COPIES && is_integer(value->type) && size_of(value->type) >= size;
         copies++) {
        if (value->kind == EXPRESSION_CAST) {
            value = value->left;
            continue;
        }
        const symbol *named = value->kind == EXPRESSION_NAME ? value->symbol : NULL;
        if (!named || (named->thread_loop && named->thread_loop->variable == named)) {
            return named; /* Nothing may change a thread loop's variable. */
        }
        if (named->may_change || named->is_parameter) {
            return named->may_change ? NULL : named;
        }
        value = named->initial ? named->initial->value : NULL;
    }
    return NULL;
}
