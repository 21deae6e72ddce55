#include "elf_file.h"

#include <string.h>

/* ---- Spans ---- */

static bool span_slice(span whole, uint64_t offset, uint64_t size, span *out)
{
    return span_take(&whole, offset, NULL) && span_take(&whole, size, out);
}

bool span_take(span *rest, uint64_t size, span *out)
{
    if (size > rest->size) {
        return false;
    }
    if (out) {
        *out = (span){rest->start, size};
    }
    *rest = (span){rest->start + size, rest->size - size};
    return true;
}

bool span_read(span *rest, void *to, size_t size)
{
    span taken;
    if (!span_take(rest, size, &taken)) {
        return false;
    }
    memcpy(to, taken.start, size);
    return true;
}

bool span_equals(span bytes, const char *text)
{
    return bytes.size == strlen(text) && memcmp(bytes.start, text, bytes.size) == 0;
}

/* Whether the string at an offset of a table is `prefix` and then `name`. */
static bool is_named(span strings, uint64_t offset, const char *prefix, const char *name)
{
    span first, second;
    char end;
    return span_take(&strings, offset, NULL) && span_take(&strings, strlen(prefix), &first) &&
           span_equals(first, prefix) && span_take(&strings, strlen(name), &second) && span_equals(second, name) &&
           span_read(&strings, &end, 1) && end == '\0';
}

/* ---- Sections ---- */

static bool read_section(const elf_file *file, uint64_t index, elf_section *out)
{
    span table = file->bytes;
    Elf64_Shdr *header = &out->header;
    if (index >= file->header.e_shnum || !span_take(&table, file->header.e_shoff, NULL) ||
        !span_take(&table, index * sizeof *header, NULL) || !span_read(&table, header, sizeof *header)) {
        return false;
    }
    /* A vendor's own types of section may take no room either, and nothing says which. */
    const bool may_be_absent = header->sh_type >= SHT_LOPROC;
    out->bytes = (span){file->bytes.start, 0};
    return header->sh_type == SHT_NOBITS || span_slice(file->bytes, header->sh_offset, header->sh_size, &out->bytes) ||
           may_be_absent;
}

bool elf_open(span bytes, elf_file *out)
{
    elf_file file = {.bytes = bytes};
    const Elf64_Ehdr *header = &file.header;
    elf_section section;
    if (!span_read(&bytes, &file.header, sizeof file.header) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
        header->e_shentsize != sizeof(Elf64_Shdr) || !read_section(&file, header->e_shstrndx, &section)) {
        return false;
    }
    file.section_names = section.bytes;
    for (uint32_t k = 0; k < header->e_shnum; k++) {
        if (!read_section(&file, k, &section)) {
            return false;
        }
    }
    *out = file;
    return true;
}

bool elf_find_section(const elf_file *file, const char *prefix, const char *name, elf_section *out)
{
    elf_section section;
    for (uint32_t k = 0; read_section(file, k, &section); k++) {
        if (is_named(file->section_names, section.header.sh_name, prefix, name)) {
            *out = section;
            return true;
        }
    }
    return false;
}

/* ---- Symbols and notes ---- */

bool elf_find_function(const elf_file *file, const char *name, elf_function *out)
{
    elf_section symbols, names, home;
    if (!elf_find_section(file, "", ".symtab", &symbols) || !read_section(file, symbols.header.sh_link, &names)) {
        return false;
    }
    Elf64_Sym symbol;
    for (uint32_t k = 0; span_read(&symbols.bytes, &symbol, sizeof symbol); k++) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && is_named(names.bytes, symbol.st_name, "", name)) {
            out->symbol_index = k;
            return read_section(file, symbol.st_shndx, &home) &&
                   span_slice(home.bytes, symbol.st_value - home.header.sh_addr, symbol.st_size, &out->code);
        }
    }
    return false;
}

/* The parts of a note are padded to 4 bytes. */
static bool take_padded(span *rest, uint32_t size, span *out)
{
    return span_take(rest, size, out) && span_take(rest, -size % 4, NULL);
}

bool elf_find_note(const elf_file *file, const char *owner, uint32_t type, span *out)
{
    elf_section notes;
    if (!elf_find_section(file, "", ".note", &notes)) {
        return false;
    }
    Elf64_Nhdr note;
    span name, contents;
    while (span_read(&notes.bytes, &note, sizeof note) && take_padded(&notes.bytes, note.n_namesz, &name) &&
           take_padded(&notes.bytes, note.n_descsz, &contents)) {
        if (note.n_type == type && is_named(name, 0, "", owner)) {
            *out = contents;
            return true;
        }
    }
    return false;
}
