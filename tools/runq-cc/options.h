/* The command line. */
#ifndef RUNQ_CC_OPTIONS_H
#define RUNQ_CC_OPTIONS_H

#include "context.h"

/* What runq-cc was asked to do. A path is NULL if that file is not wanted. */
typedef struct options {
    bool wants_help, wants_version;

    const char *input;
    const char *name; /* The module's: the input's, without its folder and its ".rq.c". */
    const char *object, *header, *fortran_module, *depfile;
    string_list depfile_targets; /* Spelled for make. */
    bool phony_dependencies;     /* -MP */

    string_list targets; /* As typed. With none, each plugin's usual ones are built. */
    const char *prefix;
    bool strict, debug;

    string_list compiler; /* The words of $CC. */
    string_list flags;    /* For it. */
} options;

/* What --help prints. */
extern const char usage[];

/* Reads the command line and $CC. */
options read_options(context *run, int count, char *const *words);

/* Spells a path as a makefile needs it, or fails if it cannot. */
const char *spell_for_make(context *run, const char *path);

#endif
