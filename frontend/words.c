/* The table of spellings, and what C and C++ make of each. */
#include "parser.h"

#include <string.h>

/* An open-addressed hash table that is at most half full. */
typedef struct word_table {
    word **slots;
    size_t count, capacity;
} word_table;

static const struct {
    keyword role;
    const char *words;
} keywords[] = {
    {KEYWORD_STORAGE, "typedef extern static auto register inline _Noreturn _Thread_local RQ_KERNEL RQ_LOCAL"},
    {KEYWORD_QUALIFIER, "const volatile restrict"},
    {KEYWORD_ARITHMETIC, "void _Bool char short int long signed unsigned float double __int128"},
    {KEYWORD_TAG, "struct union enum"},
    {KEYWORD_TYPEOF, "__typeof__"},
    {KEYWORD_ATTRIBUTE, "__attribute__ _Alignas"},
    {KEYWORD_FOREIGN_TYPE, "_Atomic _Complex __complex__ _Imaginary __float80 __float128 __fp16 __bf16 _Float16 "
                           "_Float32 _Float32x _Float64 _Float64x _Float128 _Decimal... __auto_type"},
    {KEYWORD_OTHER, "break case continue default do else for goto if return sizeof switch while _Alignof _Generic "
                    "_Static_assert __asm__"},
};

static const char cpp_keywords[] =
    "alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t char32_t class co_await co_return "
    "co_yield compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export "
    "false friend mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
    "reinterpret_cast requires static_assert static_cast template this thread_local throw true try typeid typename "
    "typeof using virtual wchar_t xor xor_eq";

static void classify(context *run, word *new_word)
{
    new_word->portable = new_word->text;
    if (new_word->text[0] <= '9') {
        return;
    }
    for (size_t k = 0; k < sizeof keywords / sizeof *keywords; k++) {
        if (is_one_of(new_word->text, keywords[k].words)) {
            new_word->keyword = keywords[k].role;
        }
    }
    if (is_one_of(new_word->text, cpp_keywords)) {
        new_word->portable = format(run, "rq_name_%s", new_word->text);
    }
}

/* Where a spelling is, or where it belongs. */
static word **find_slot(const word_table *table, const char *bytes, size_t size)
{
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t k = 0; k < size; k++) {
        hash = (hash ^ (unsigned char)bytes[k]) * 16777619U;
    }
    for (size_t k = hash;; k++) {
        word **slot = &table->slots[k & (table->capacity - 1)];
        if (!*slot || (strncmp((*slot)->text, bytes, size) == 0 && (*slot)->text[size] == '\0')) {
            return slot;
        }
    }
}

static word_table *enlarge(context *run, const word_table *old)
{
    word_table *table = allocate(run, sizeof *table);
    table->count = old ? old->count : 0;
    table->capacity = old ? 2 * old->capacity : 2048;
    table->slots = allocate(run, table->capacity * sizeof *table->slots);
    for (size_t k = 0; old && k < old->capacity; k++) {
        if (old->slots[k]) {
            *find_slot(table, old->slots[k]->text, strlen(old->slots[k]->text)) = old->slots[k];
        }
    }
    return table;
}

word *intern(unit *source, const char *bytes, size_t size)
{
    if (!source->words || 2 * source->words->count >= source->words->capacity) {
        source->words = enlarge(source->run, source->words);
    }
    word **slot = find_slot(source->words, bytes, size);
    if (!*slot) {
        word *new_word = allocate(source->run, sizeof *new_word + size + 1);
        new_word->text = memcpy(new_word + 1, bytes, size);
        classify(source->run, new_word);
        source->words->count++;
        *slot = new_word;
    }
    return *slot;
}
