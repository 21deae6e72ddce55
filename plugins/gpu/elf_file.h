/* Reads the 64-bit, little-endian ELF files that GPU images are. They may be damaged, and at any alignment. */
#ifndef RUNQ_GPU_ELF_FILE_H
#define RUNQ_GPU_ELF_FILE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

/* Some bytes of a file. Only the functions below look into one, so that every offset is checked. */
typedef struct span {
    const unsigned char *start;
    size_t size;
} span;

/* Each of these two is false, and changes nothing, if the bytes that it is asked for are not all there. */

/* Cuts `size` bytes off the front. `out` may be NULL. */
bool span_take(span *rest, uint64_t size, span *out);

/* Likewise, and copies them. */
bool span_read(span *rest, void *to, size_t size);

/* Whether it holds that text, with no zero after it, and nothing else. */
bool span_equals(span bytes, const char *text);

typedef struct elf_file {
    span bytes;
    Elf64_Ehdr header;
    span section_names;
} elf_file;

typedef struct elf_section {
    Elf64_Shdr header;
    span bytes; /* Empty if it takes no room in the file. */
} elf_section;

/* False unless it is such a file, and all of its sections lie within it. */
bool elf_open(span bytes, elf_file *out);

/* Finds the section whose name is `prefix` and then `name`. */
bool elf_find_section(const elf_file *file, const char *prefix, const char *name, elf_section *out);

typedef struct elf_function {
    uint32_t symbol_index;
    span code;
} elf_function;

/* Finds a function that the file defines. */
bool elf_find_function(const elf_file *file, const char *name, elf_function *out);

/* Finds the contents of the first note of that owner and type. */
bool elf_find_note(const elf_file *file, const char *owner, uint32_t type, span *out);

#endif
