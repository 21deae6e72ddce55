/* The command line. */
#ifndef RUNQ_CC_OPTIONS_H
#define RUNQ_CC_OPTIONS_H

#include "flags.h"

/* The values of --fp. */
typedef enum fp_mode {
    FP_CONTRACT,
    FP_STRICT,
    FP_FAST
} fp_mode;

/* What runq-cc was asked to do. A path is NULL if that file is not wanted. */
typedef struct options {
    bool wants_help, wants_version, wants_report;

    const char *input;
    const char *name; /* The module's: the input's, without its folder and its ".rq.c". */
    const char *object, *header, *fortran_module, *depfile;
    string_list depfile_targets; /* Spelled for make. */
    bool phony_dependencies;     /* -MP */
    bool keeps_unchanged;        /* --keep-unchanged */
    string_list response_files;

    string_list targets; /* As typed. With none, each plugin's usual ones are built. */
    const char *prefix;
    fp_mode fp;

    bool follows_command; /* A C compiler's command came after "--". */
    string_list compiler; /* Its program, or the words of $CC, and the flags that choose a toolchain. */
    string_list flags;    /* The others that go on to it ... */
    c_flags c;            /* ... and what all of them mean. */
} options;

/* What --help prints. */
extern const char usage[];

/* Reads the command line and $CC. */
options read_options(context *run, int count, char *const *words);

/* Spells a path as a makefile needs it, or fails if it cannot. */
const char *spell_for_make(context *run, const char *path);

#endif
