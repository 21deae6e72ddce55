/* The table of spellings, and C's keywords. */
#include "unit.h"

#include <stdlib.h>

/* An open-addressed hash table that is at most half full. */
typedef struct word_table {
    word **slots;
    size_t count, capacity;
    unsigned last_number; /* Of a fresh word. */
} word_table;

static const struct {
    keyword role;
    const char *words;
} keywords[] = {
    {KEYWORD_STORAGE, "typedef extern static auto register inline _Noreturn _Thread_local RQ_KERNEL RQ_LOCAL "
                      "RQ_THREADS RQ_SPECIALIZE"},
    {KEYWORD_QUALIFIER, "const volatile restrict _Atomic _Nullable _Nonnull _Null_unspecified"},
    {KEYWORD_BASIC_TYPE, "void _Bool char short int long signed unsigned float double __int128 _Complex"},
    {KEYWORD_OTHER_TYPE, "struct union enum __typeof__ __auto_type RQ_INTEGER_OF"},
    {KEYWORD_ATTRIBUTE, "__attribute__ _Alignas"},
    {KEYWORD_OTHER, "break case continue default do else for goto if return sizeof switch while _Alignof _Generic "
                    "_Static_assert __asm__ __extension__ __label__ __real__ __imag__"},
};

/* Pairs: another spelling, and the one that the parser knows. */
static const char synonyms[] =
    "__restrict__ restrict  __restrict restrict  __inline__ inline  __inline inline  __const__ const  __const const "
    "__volatile__ volatile  __volatile volatile  __signed__ signed  __signed signed  __alignof__ _Alignof "
    "__alignof _Alignof  __typeof __typeof__  __attribute __attribute__  __asm __asm__  __thread _Thread_local "
    "__complex__ _Complex  __complex _Complex  __real __real__  __imag __imag__  <: [  :> ]  <% {  %> }";
static const char gnu_synonyms[] = "typeof __typeof__  asm __asm__";
static const char c23_synonyms[] = "typeof __typeof__  bool _Bool  static_assert _Static_assert  alignas _Alignas "
                                   "alignof _Alignof  thread_local _Thread_local";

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

static void enlarge_table(context *run, word_table *table)
{
    const word_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 4096;
    table->slots = allocate(run, table->capacity * sizeof *table->slots);
    for (size_t k = 0; k < old.capacity; k++) {
        if (old.slots[k]) {
            *find_slot(table, old.slots[k]->text, strlen(old.slots[k]->text)) = old.slots[k];
        }
    }
}

word *intern(unit *source, const char *bytes, size_t size)
{
    if (2 * source->words->count >= source->words->capacity) {
        enlarge_table(source->run, source->words);
    }
    word **slot = find_slot(source->words, bytes, size);
    if (!*slot) {
        word *new_word = allocate(source->run, sizeof *new_word + size + 1);
        new_word->text = memcpy(new_word + 1, bytes, size);
        source->words->count++;
        *slot = new_word;
    }
    return *slot;
}

word *word_for(unit *source, const char *string)
{
    return intern(source, string, strlen(string));
}

word *fresh_word(unit *source, const char *stem)
{
    const char *name = stem;
    while (*find_slot(source->words, name, strlen(name))) {
        name = format(source->run, "%s_%u", stem, ++source->words->last_number);
    }
    return word_for(source, name);
}

static void define_synonyms(unit *source, const char *pairs)
{
    const string_list words = split(source->run, pairs, " ");
    for (size_t k = 0; k < words.count; k += 2) {
        word *known = word_for(source, words.items[k + 1]);
        word_for(source, words.items[k])->synonym = known;
    }
}

void define_keywords(unit *source)
{
    source->words = allocate(source->run, sizeof *source->words);
    for (size_t k = 0; k < sizeof keywords / sizeof *keywords; k++) {
        const string_list words = split(source->run, keywords[k].words, " ");
        for (size_t w = 0; w < words.count; w++) {
            word_for(source, words.items[w])->keyword = keywords[k].role;
        }
    }
    define_synonyms(source, synonyms);
}

void define_optional_keywords(unit *source)
{
    const char *version = word_for(source, "__STDC_VERSION__")->macro;
    if (version && !word_for(source, "__STRICT_ANSI__")->macro) {
        define_synonyms(source, gnu_synonyms);
    }
    if (version && strtol(version, NULL, 10) > 201710) {
        define_synonyms(source, c23_synonyms);
    }
}
