/*
 * What a kernel takes of a GPU, by its cubin. NVIDIA does not document the format: tests/tool/test_resources.c holds
 * what is assumed here to the report of ptxas.
 */
#include "elf_file.h"
#include "vendor.h"

#include <string.h>

/* The sections .nv.info and .nv.info.KERNEL are lists of attributes. `cuobjdump -elf` shows them. */
enum {
    ATTRIBUTE_STACK_SIZE = 0x12,  /* EIATTR_MIN_STACK_SIZE: a symbol's index and the bytes, with those of callees. */
    ATTRIBUTE_REGISTERS = 0x2f,   /* EIATTR_REGCOUNT: a symbol's index and the count. */
    ATTRIBUTE_VERSION = 0x37,     /* EIATTR_CUDA_API_VERSION: the compiler's, as 126 for 12.6. */
    ATTRIBUTE_ANNOTATIONS = 0x55, /* EIATTR_ANNOTATIONS: pairs of a kind and an instruction's offset. */
    FORMAT_WITH_CONTENTS = 4      /* The others have at most a value in place of the size. */
};

enum {
    ANNOTATION_SPILL = 1,
    FIRST_ANNOTATING_VERSION = 126,
    MOST_ANNOTATIONS = 2500, /* The compiler leaves out the rest. */
    FIRST_RESERVING_ARCHITECTURE = 90,
    RESERVED_SHARED_BYTES = 1024 /* The system's own in each block, which from then on a cubin counts too. */
};

/* The stack of a recursive kernel, from some compilers. The others give the kernel's own frame. */
#define UNKNOWN_STACK_SIZE UINT32_MAX

/* ---- Attributes ---- */

/* Finds the next attribute of a kind, and leaves `rest` after it. If there is none, `rest` is empty unless damaged. */
static bool next_attribute(span *rest, uint8_t kind, span *contents)
{
    struct {
        uint8_t format, kind;
        uint16_t size;
    } header;
    for (span after = *rest; span_read(&after, &header, sizeof header) &&
                             span_take(&after, header.format == FORMAT_WITH_CONTENTS ? header.size : 0, contents);) {
        *rest = after;
        if (header.kind == kind) {
            return true;
        }
    }
    return false;
}

static bool find_value(span attributes, uint8_t kind, const elf_function *kernel, uint32_t *value)
{
    uint32_t symbol_index;
    for (span contents; next_attribute(&attributes, kind, &contents);) {
        if (span_read(&contents, &symbol_index, sizeof symbol_index) && symbol_index == kernel->symbol_index) {
            return span_read(&contents, value, sizeof *value);
        }
    }
    return false;
}

static bool annotates_spills(span attributes)
{
    span contents;
    uint32_t version;
    return next_attribute(&attributes, ATTRIBUTE_VERSION, &contents) &&
           span_read(&contents, &version, sizeof version) && version >= FIRST_ANNOTATING_VERSION;
}

/* ---- Instructions, from sm_70 on ---- */

typedef struct instruction {
    uint16_t operation; /* In the lower 12 bits. */
    uint8_t destination, source;
    int32_t constant;
    uint64_t modifiers;
} instruction;

enum {
    OPERATION_MASK = 0xfff,
    STORE_LOCAL = 0x387,
    LOAD_LOCAL = 0x983,
    FORM_MASK = 0xe00,
    FORM_WITH_CONSTANT = 0x800,
    STACK_POINTER = 1
};

static int64_t bytes_moved(const instruction *access)
{
    static const int8_t widths[8] = {1, 1, 2, 2, 4, 8, 16};
    return widths[access->modifiers >> 9 & 7];
}

/*
 * A kernel's code includes its callees. It moves the stack pointer once, for a frame that they share, unless they keep
 * their own, as those that recurse do. What those save in their frames has no annotation.
 */
static bool has_frames_of_callees(span code, bool has_frame)
{
    size_t moves = 0;
    for (instruction each; span_read(&code, &each, sizeof each);) {
        moves += (each.operation & FORM_MASK) == FORM_WITH_CONSTANT && each.destination == STACK_POINTER &&
                 each.source == STACK_POINTER;
    }
    return moves > (has_frame ? 1 : 0);
}

/* Adds up the bytes that the annotated instructions move. False if there may be more. */
static bool count_spills(span attributes, span code, int64_t *stored, int64_t *loaded)
{
    bool is_complete = annotates_spills(attributes);
    size_t count = 0;
    for (span list; next_attribute(&attributes, ATTRIBUTE_ANNOTATIONS, &list);) {
        for (uint32_t pair[2]; span_read(&list, pair, sizeof pair); count++) {
            span rest = code;
            instruction marked;
            if (pair[0] != ANNOTATION_SPILL || !span_take(&rest, pair[1], NULL) ||
                !span_read(&rest, &marked, sizeof marked)) {
                return false; /* Another kind may have another size. */
            }
            const int operation = marked.operation & OPERATION_MASK;
            if (operation == STORE_LOCAL || operation == LOAD_LOCAL) {
                *(operation == STORE_LOCAL ? stored : loaded) += bytes_moved(&marked);
            } else {
                is_complete = false;
            }
        }
    }
    return is_complete && count < MOST_ANNOTATIONS && attributes.size == 0;
}

/* ---- The kernel ---- */

static int architecture_of(const elf_file *file)
{
    const bool has_later_flags = file->header.e_ident[EI_ABIVERSION] >= 8;
    return (uint8_t)(file->header.e_flags >> (has_later_flags ? 8 : 0));
}

static int64_t shared_bytes(const elf_file *file, const char *symbol)
{
    elf_section shared;
    if (!elf_find_section(file, ".nv.shared.", symbol, &shared)) {
        return 0;
    }
    const int64_t size = (uint32_t)shared.header.sh_size;
    const bool counts_reserved = architecture_of(file) >= FIRST_RESERVING_ARCHITECTURE && size >= RESERVED_SHARED_BYTES;
    return counts_reserved ? size - RESERVED_SHARED_BYTES : size;
}

rq_status vendor_read_resources(const rq_image *image, const char *symbol, rq_resources *out, rq_error *error)
{
    if (strncmp(image->target, "compute_", strlen("compute_")) == 0) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "PTX gets its registers when a driver compiles it");
    }
    elf_file file;
    if (!elf_open((span){image->data, image->size}, &file) || file.header.e_machine != EM_CUDA) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the image is not a whole cubin");
    }
    if (architecture_of(&file) < 70) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "only cubins from sm_70 on are read");
    }
    elf_function kernel;
    elf_section common, own;
    uint32_t registers, stack;
    if (!elf_find_function(&file, symbol, &kernel) || !elf_find_section(&file, "", ".nv.info", &common) ||
        !elf_find_section(&file, ".nv.info.", symbol, &own) ||
        !find_value(common.bytes, ATTRIBUTE_REGISTERS, &kernel, &registers) ||
        !find_value(common.bytes, ATTRIBUTE_STACK_SIZE, &kernel, &stack)) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the cubin does not describe %s", symbol);
    }

    const bool stack_grows = stack == UNKNOWN_STACK_SIZE || has_frames_of_callees(kernel.code, stack > 0);
    int64_t stored = 0, loaded = 0;
    const bool has_all_spills = (stack == 0 || count_spills(own.bytes, kernel.code, &stored, &loaded)) && !stack_grows;
    rq_figure *figures = out->figures;
    figures[RQ_RESOURCE_REGISTERS] = rq_figure_of(registers, true);
    figures[RQ_RESOURCE_SHARED_BYTES] = rq_figure_of(shared_bytes(&file, symbol), true);
    figures[RQ_RESOURCE_STACK_BYTES] = rq_figure_of(stack == UNKNOWN_STACK_SIZE ? 0 : stack, !stack_grows);
    figures[RQ_RESOURCE_SPILL_STORE_BYTES] = rq_figure_of(stored, has_all_spills);
    figures[RQ_RESOURCE_SPILL_LOAD_BYTES] = rq_figure_of(loaded, has_all_spills);
    return RQ_OK;
}
