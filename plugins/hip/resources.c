/* What a kernel takes of a GPU, by the note of its code object. LLVM's "User Guide for AMDGPU Backend" has the keys. */
#include "message_pack.h"
#include "vendor.h"

#include <string.h>

/* NT_AMDGPU_METADATA */
#define METADATA_NOTE 32

static bool find_description(const elf_file *file, const char *symbol, pack_value *out)
{
    span note;
    pack_value metadata, kernels, name;
    if (!elf_find_note(file, "AMDGPU", METADATA_NOTE, &note) || !pack_take(&note, &metadata) ||
        !pack_find(&metadata, "amdhsa.kernels", PACK_ARRAY, &kernels)) {
        return false;
    }
    while (pack_take(&kernels.contents, out)) {
        if (pack_find(out, ".name", PACK_STRING, &name) && span_equals(name.contents, symbol)) {
            return true;
        }
    }
    return false;
}

/* The instruction `s_swappc_b64 s[30:31], SOURCE` less its lowest byte, which names the source. */
static uint32_t call_instruction(const char *target)
{
    if (strncmp(target, "gfx1", strlen("gfx1")) != 0) {
        return 0xbe9e1e;
    }
    return target[strlen("gfx1")] == '0' ? 0xbe9e21 : 0xbe9e49;
}

/* A constant in the code may look like a call too. */
static bool may_call(span code, const char *target)
{
    const uint32_t call = call_instruction(target);
    for (uint32_t word; span_read(&code, &word, sizeof word);) {
        if (word >> 8 == call) {
            return true;
        }
    }
    return false;
}

/* Nothing is known of a figure that the description lacks. */
static rq_figure read_figure(const pack_value *description, const char *key, bool is_exact)
{
    pack_value value;
    if (!pack_find(description, key, PACK_NUMBER, &value) || value.number > UINT32_MAX) {
        return rq_figure_of(0, false);
    }
    return rq_figure_of((int64_t)value.number, is_exact);
}

rq_status vendor_read_resources(const rq_image *image, const char *symbol, rq_resources *out, rq_error *error)
{
    elf_file file;
    if (!elf_open((span){image->data, image->size}, &file) || file.header.e_machine != EM_AMDGPU) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the image is not a whole code object");
    }
    elf_function kernel;
    pack_value description;
    if (!elf_find_function(&file, symbol, &kernel) || !find_description(&file, symbol, &description)) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "the code object does not describe %s", symbol);
    }

    /* The spills are those of the kernel's own function. The other figures cover its callees, short of recursion. */
    const bool is_leaf = !may_call(kernel.code, image->target);
    const rq_figure dynamic_stack = read_figure(&description, ".uses_dynamic_stack", true);
    const bool has_fixed_stack = dynamic_stack.kind == RQ_FIGURE_EXACT ? dynamic_stack.value == 0 : is_leaf;
    rq_figure *figures = out->figures;
    figures[RQ_RESOURCE_REGISTERS] = read_figure(&description, ".vgpr_count", true);
    figures[RQ_RESOURCE_SCALAR_REGISTERS] = read_figure(&description, ".sgpr_count", true);
    figures[RQ_RESOURCE_SHARED_BYTES] = read_figure(&description, ".group_segment_fixed_size", true);
    figures[RQ_RESOURCE_STACK_BYTES] = read_figure(&description, ".private_segment_fixed_size", has_fixed_stack);
    figures[RQ_RESOURCE_REGISTER_SPILLS] = read_figure(&description, ".vgpr_spill_count", is_leaf);
    figures[RQ_RESOURCE_SCALAR_SPILLS] = read_figure(&description, ".sgpr_spill_count", is_leaf);
    return RQ_OK;
}
