#include "message_pack.h"

/* How a value goes on after its first byte. */
typedef struct encoding {
    pack_type type;
    uint8_t number_bytes; /* These hold a big-endian number ... */
    bool is_length;       /* ... which may count the bytes that follow ... */
    uint8_t extra_bytes;  /* ... along with these. */
} encoding;

enum {
    FIRST_TAG = 0xc0, /* Those below, and the negative integers from 0xe0 on, hold their own number. */
    TAG_TRUE = 0xc3,
    TAG_COUNT = 32
};

static const encoding encodings[TAG_COUNT] = {
    /* Nil, an unused tag, false and true. */
    {PACK_OTHER, 0, false, 0},
    {PACK_OTHER, 0, false, 0},
    {PACK_NUMBER, 0, false, 0},
    {PACK_NUMBER, 0, false, 0},
    /* Binary data. */
    {PACK_OTHER, 1, true, 0},
    {PACK_OTHER, 2, true, 0},
    {PACK_OTHER, 4, true, 0},
    /* Extensions. */
    {PACK_OTHER, 1, true, 1},
    {PACK_OTHER, 2, true, 1},
    {PACK_OTHER, 4, true, 1},
    /* Floats. */
    {PACK_OTHER, 4, false, 0},
    {PACK_OTHER, 8, false, 0},
    /* Unsigned integers. */
    {PACK_NUMBER, 1, false, 0},
    {PACK_NUMBER, 2, false, 0},
    {PACK_NUMBER, 4, false, 0},
    {PACK_NUMBER, 8, false, 0},
    /* Signed integers. */
    {PACK_OTHER, 1, false, 0},
    {PACK_OTHER, 2, false, 0},
    {PACK_OTHER, 4, false, 0},
    {PACK_OTHER, 8, false, 0},
    /* Extensions of a fixed size. */
    {PACK_OTHER, 0, true, 2},
    {PACK_OTHER, 0, true, 3},
    {PACK_OTHER, 0, true, 5},
    {PACK_OTHER, 0, true, 9},
    {PACK_OTHER, 0, true, 17},
    /* Strings. */
    {PACK_STRING, 1, true, 0},
    {PACK_STRING, 2, true, 0},
    {PACK_STRING, 4, true, 0},
    /* Arrays and maps. */
    {PACK_ARRAY, 2, false, 0},
    {PACK_ARRAY, 4, false, 0},
    {PACK_MAP, 2, false, 0},
    {PACK_MAP, 4, false, 0}};

/* Also gives the number that the tag itself holds. */
static encoding decode_tag(uint8_t tag, uint64_t *number)
{
    if (tag < 0x80) {
        *number = tag;
        return (encoding){.type = PACK_NUMBER};
    }
    if (tag < 0xa0) {
        *number = tag & 0x0f;
        return (encoding){.type = tag < 0x90 ? PACK_MAP : PACK_ARRAY};
    }
    if (tag < FIRST_TAG) {
        *number = tag & 0x1f;
        return (encoding){.type = PACK_STRING, .is_length = true};
    }
    *number = tag == TAG_TRUE;
    return tag < FIRST_TAG + TAG_COUNT ? encodings[tag - FIRST_TAG] : (encoding){.type = PACK_OTHER};
}

/* Takes all of a value but the items or pairs within it. */
static bool take_head(span *rest, pack_value *out)
{
    uint8_t byte;
    if (!span_read(rest, &byte, 1)) {
        return false;
    }
    const encoding form = decode_tag(byte, &out->number);
    for (int k = 0; k < form.number_bytes; k++) {
        if (!span_read(rest, &byte, 1)) {
            return false;
        }
        out->number = out->number << 8 | byte;
    }
    out->type = form.type;
    return span_take(rest, form.is_length ? out->number + form.extra_bytes : 0, &out->contents);
}

static uint64_t count_within(const pack_value *value)
{
    if (value->type == PACK_MAP) {
        return 2 * value->number;
    }
    return value->type == PACK_ARRAY ? value->number : 0;
}

/* It counts where it might recurse, so that no depth of nesting overflows the stack. */
bool pack_take(span *rest, pack_value *out)
{
    if (!take_head(rest, out)) {
        return false;
    }
    const size_t size_before = rest->size;
    pack_value inner;
    for (uint64_t left = count_within(out); left > 0; left = left - 1 + count_within(&inner)) {
        if (left > rest->size || !take_head(rest, &inner)) {
            return false;
        }
    }
    out->contents.size += size_before - rest->size;
    return true;
}

bool pack_find(const pack_value *map, const char *key, pack_type type, pack_value *out)
{
    span rest = map->contents;
    for (pack_value name; map->type == PACK_MAP && pack_take(&rest, &name) && pack_take(&rest, out);) {
        if (name.type == PACK_STRING && span_equals(name.contents, key)) {
            return out->type == type;
        }
    }
    return false;
}
