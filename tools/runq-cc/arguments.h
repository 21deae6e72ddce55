/* A command line's words, with the compilers' ways of nesting them undone. */
#ifndef RUNQ_CC_ARGUMENTS_H
#define RUNQ_CC_ARGUMENTS_H

#include "context.h"

/* One word. */
typedef struct command_word {
    const char *text;
    const char *carrier; /* "-Xpreprocessor" or "-Xclang" if it came in one of those or in -Wp, or else NULL. */
} command_word;

/* Words that are being read. */
typedef struct argument_stream {
    context *run;
    LIST(command_word) words;
    size_t next;
} argument_stream;

/* Replaces each @FILE by its words, adding it to `files`, and takes flags out of their carriers. */
argument_stream open_arguments(context *run, string_list typed, string_list *files);

/* Whether any word is left. */
bool has_argument(const argument_stream *stream);

/* Takes the next word. */
command_word take_argument(argument_stream *stream);

/* Takes the next word as the value of `flag`, or fails. */
command_word take_value(argument_stream *stream, const char *flag);

#endif
