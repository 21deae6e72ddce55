/* The ELF note by which the core finds a module that no launch has named yet. */
#ifndef RUNQ_MODULE_NOTE_H
#define RUNQ_MODULE_NOTE_H

#include <stdint.h>

#define MODULE_NOTE_NAME "runq"
#define MODULE_NOTE_TYPE 1

typedef struct module_note {
    uint32_t name_size, description_size, type;
    char name[8];
    unsigned char distance[8]; /* From here to the rq_module, as an int64_t. */
} module_note;

/* A format for assembly that gives the rq_module with a symbol its note. */
#define MODULE_NOTE_ASSEMBLY                        \
    ".pushsection .note.runq, \"a\", %%note\n"      \
    ".balign 4\n"                                   \
    ".long 5, 8, 1\n"                               \
    ".ascii \"" MODULE_NOTE_NAME "\\0\\0\\0\\0\"\n" \
    ".quad %s - .\n"                                \
    ".popsection\n"

#endif
