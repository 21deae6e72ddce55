/*
 * How much stack a function of host code takes, with all that it calls. For <runq/host_stack.h>.
 *
 * A kernel's variables all have fixed sizes, but only the user's C compiler knows the frames that they make, and a
 * module does not record them. So they are read from the machine code. The unwind table says where each function
 * begins and ends. In between, every byte is tried as the start of an instruction that lowers the stack pointer, or
 * that leads to the start of a function. A chance match can only make the answer larger.
 *
 * It does not see how deep a recursion goes, nor calls into another library or through a table of pointers.
 */
#ifndef RUNQ_HOST_FRAMES_H
#define RUNQ_HOST_FRAMES_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* What a function takes with no instruction that is looked for: saved registers, alignment and a few variables. */
#define RQ_FRAME_OVERHEAD 384

/* How much is read of a function that the unwind table lacks: its prologue. */
#define RQ_PROLOGUE_BYTES 512

/* ---- The instructions of x86-64 ---- */

/* A number of `width` bytes, of which one of 4 is unsigned. */
static inline uint64_t rq_code_number(const unsigned char *at, size_t width)
{
    uint64_t number = 0;
    memcpy(&number, at, width);
    return number;
}

/* The bytes by which the code at `at` lowers the stack pointer, in any of the ways that GCC and Clang have. */
static inline size_t rq_code_frame(const unsigned char *at, size_t left)
{
    static const struct {
        char opcode[7]; /* Then the size, of `width` bytes, and within `reach` bytes of that the sequel. */
        uint8_t width, reach;
        bool is_negated;
        char sequel[4];
    } forms[] = {
        {"\x48\x81\xec", 4, 0, false, ""},             /* sub $N, %rsp */
        {"\xcc\x81\xec", 4, 0, false, ""},             /* The same, under a debugger's breakpoint. */
        {"\x4c\x8d\x9c\x24", 4, 0, true, ""},          /* lea -N(%rsp), %r11, for a loop of probes. */
        {"\x49\x89\xe3\x49\x81\xeb", 4, 0, false, ""}, /* mov %rsp, %r11; sub $N, %r11, likewise. */
        {"\x49\xbb", 8, 255, true, "\x4c\x01\xdc"},    /* From 2 GiB on: movabs $-N, %r11; add %r11, %rsp */
        {"\x49\xbb", 8, 3, true, "\x49\x01\xe3"},      /* movabs $-N, %r11; add %rsp, %r11 */
        {"\xb8", 4, 3, false, "\x48\x29\xc4"},         /* mov $N, %eax; sub %rax, %rsp */
        {"\x48\xb8", 8, 3, false, "\x48\x29\xc4"},     /* movabs $N, %rax; sub %rax, %rsp */
    };
    for (size_t k = 0; k < sizeof forms / sizeof *forms; k++) {
        if (at[0] != (unsigned char)forms[k].opcode[0]) {
            continue;
        }
        const size_t width = forms[k].width, length = strlen(forms[k].opcode) + width;
        if (length > left || memcmp(at, forms[k].opcode, length - width) != 0) {
            continue;
        }
        uint64_t size = rq_code_number(at + length - width, width);
        if (forms[k].is_negated) {
            size = width == 4 ? (uint64_t) - (int64_t)(int32_t)size : -size;
        }
        const size_t reach = forms[k].reach < left - length ? forms[k].reach : left - length;
        if (size % 8 == 0 && size >> 47 == 0 && memmem(at + length, reach, forms[k].sequel, strlen(forms[k].sequel))) {
            return size;
        }
    }
    return 0;
}

/* The address that the code at `at` calls, jumps to or takes, or 0. */
static inline uintptr_t rq_code_target(const unsigned char *at, size_t left)
{
    if (left >= 2 && at[0] == 0xeb) {
        return (uintptr_t)at + 2 + (uintptr_t)(int8_t)at[1];
    }
    if (left >= 5 && (at[0] == 0xe8 || at[0] == 0xe9)) {
        return (uintptr_t)at + 5 + (uintptr_t)(int32_t)rq_code_number(at + 1, 4);
    }
    if (left >= 6 && ((at[0] == 0x0f && (at[1] & 0xf0) == 0x80) || (at[0] == 0x8d && (at[1] & 0xc7) == 0x05))) {
        return (uintptr_t)at + 6 + (uintptr_t)(int32_t)rq_code_number(at + 2, 4);
    }
    return 0;
}

/* ---- Functions ---- */

/* A row of the unwind table's index, in bytes from the index's start. The rows are sorted by `code`. */
typedef struct rq_unwind_row {
    int32_t code, description;
} rq_unwind_row;

/* The start of that index, .eh_frame_hdr. Its rows follow. */
typedef struct rq_unwind_index {
    uint8_t version, table_encoding, count_encoding, row_encoding;
    int32_t table;
    uint32_t count;
} rq_unwind_index;

/* The functions of the program or library that holds an entry point. */
typedef struct rq_functions {
    const unsigned char *entry;
    size_t bytes_after_entry; /* To the end of its segment. */
    const rq_unwind_index *index;
    size_t count;
    size_t *depths; /* For each row: 0 until it is visited. */
} rq_functions;

static inline int rq_functions_find(struct dl_phdr_info *object, size_t size, void *data)
{
    rq_functions *functions = (rq_functions *)data;
    const uintptr_t entry = (uintptr_t)functions->entry - object->dlpi_addr;
    const ElfW(Phdr) *unwind = NULL;
    (void)size;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && entry - part->p_vaddr < part->p_memsz) {
            functions->bytes_after_entry = part->p_vaddr + part->p_memsz - entry;
        } else if (part->p_type == PT_GNU_EH_FRAME) {
            unwind = part;
        }
    }
    if (functions->bytes_after_entry && unwind) {
        const rq_unwind_index *index =
            (const rq_unwind_index *)(functions->entry + (ptrdiff_t)(unwind->p_vaddr - entry));
        if (index->version == 1 && index->count_encoding == 0x03 && index->row_encoding == 0x3b) { /* All 32-bit. */
            functions->index = index;
            functions->count = index->count;
        }
    }
    return functions->bytes_after_entry != 0;
}

static inline int rq_unwind_compare(const void *code, const void *row)
{
    const intptr_t wanted = *(const intptr_t *)code, found = ((const rq_unwind_row *)row)->code;
    return (wanted > found) - (wanted < found);
}

static inline size_t rq_functions_depth_at(rq_functions *functions, uintptr_t start);

/* The frames that some code makes, and the deepest of the functions that it leads to. */
static inline size_t rq_functions_depth_of(rq_functions *functions, const unsigned char *code, size_t size)
{
    size_t own = RQ_FRAME_OVERHEAD, deepest = 0;
    for (size_t k = 0; k < size; k++) {
        const uintptr_t target = rq_code_target(code + k, size - k);
        const size_t depth = target - (uintptr_t)code >= size && target ? rq_functions_depth_at(functions, target) : 0;
        deepest = depth > deepest ? depth : deepest;
        own += rq_code_frame(code + k, size - k);
    }
    return own + deepest;
}

/* The depth of the function that begins at an address, or 0 if the table has none there. */
static inline size_t rq_functions_depth_at(rq_functions *functions, uintptr_t start)
{
    if (functions->count == 0) {
        return 0;
    }
    const unsigned char *base = (const unsigned char *)functions->index;
    const rq_unwind_row *rows = (const rq_unwind_row *)(functions->index + 1);
    const intptr_t code = (intptr_t)(start - (uintptr_t)base);
    const rq_unwind_row *row =
        (const rq_unwind_row *)bsearch(&code, rows, functions->count, sizeof *rows, rq_unwind_compare);
    if (!row) {
        return 0;
    }
    size_t *depth = &functions->depths[row - rows];
    if (*depth == 0) {
        uint32_t description[4]; /* Its own length, its common part, the function's start, and the function's size. */
        memcpy(description, base + row->description, sizeof description);
        *depth = RQ_FRAME_OVERHEAD; /* What a recursive call finds. */
        *depth = rq_functions_depth_of(functions, base + code, description[3]);
    }
    return *depth;
}

/*
 * The bytes of stack that a function needs, or 0 if there is no memory to work that out. Where its code cannot be
 * followed, on another processor or with no unwind table, `guess` stands for what is not seen.
 */
static inline size_t rq_host_stack_depth(void (*function)(void), size_t guess)
{
    rq_functions functions = {NULL, 0, NULL, 0, NULL};
    memcpy(&functions.entry, &function, sizeof functions.entry);
#ifdef __x86_64__
    dl_iterate_phdr(rq_functions_find, &functions);
#endif
    functions.depths = (size_t *)calloc(functions.count + 1, sizeof *functions.depths);
    if (!functions.depths) {
        return 0;
    }
    size_t depth = rq_functions_depth_at(&functions, (uintptr_t)functions.entry);
    if (depth == 0) {
        const size_t size =
            functions.bytes_after_entry < RQ_PROLOGUE_BYTES ? functions.bytes_after_entry : RQ_PROLOGUE_BYTES;
        depth = guess + rq_functions_depth_of(&functions, functions.entry, size);
    }
    free(functions.depths);
    return depth;
}

#endif
