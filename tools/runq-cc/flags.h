/* What becomes of each flag that was written for a C compiler. */
#ifndef RUNQ_CC_FLAGS_H
#define RUNQ_CC_FLAGS_H

#include "arguments.h"

/* A flag that devices would not follow, and that no later one has undone. */
typedef struct objection {
    const char *flag;
    const struct meaning_rule *rule;
} objection;

/* What the flags so far ask for. It starts zeroed. */
typedef struct c_flags {
    LIST(objection) objections;
    const char *against_fusing; /* The flag that forbids fused multiply-adds, or NULL. */
    bool debug;
    bool asks_for_speed;     /* There is a -O2, -O3 or -Ofast, which all mean what none does. */
    string_list forced;      /* The words of each -include and -imacros. */
    string_list shaping;     /* Each definition, include folder and forced include, with its path absolute. */
    string_list prefix_maps; /* Each -ffile-prefix-map's OLD=NEW. */
} c_flags;

/* Reads a flag and any value of its own, and adds to `passed` the words that go on to the compiler, unless they are
 * `forced`. */
void read_c_flag(c_flags *flags, argument_stream *stream, command_word flag, string_list *passed);

/* Fails if a flag would give C another meaning on the host than on a device. */
void refuse_objections(context *run, const c_flags *flags);

#endif
