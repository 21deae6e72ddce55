/* The passes that judge what the kernels reach. Each fails at the first thing that devices could not do alike. */
#ifndef RUNQ_FRONTEND_CHECK_H
#define RUNQ_FRONTEND_CHECK_H

#include "unit.h"

/* Decides from each kernel's signature how it is launched and what each argument is. */
void read_signatures(unit *source);

/* Reads the bodies that the kernels lead to, and lists the unit's functions, statics and mechanisms. */
void reach_from_kernels(unit *source);

/* The library's function that multiplies or divides, if this operation on these operands needs one. Otherwise NULL. */
symbol *complex_function(unit *source, operation applied, const type *left, const type *right);

/* Functions that call each other in a cycle, or one that is on none. */
typedef LIST(symbol_list) call_groups;

/* Groups the unit's functions, with the called before their callers, and marks those that recurse. */
call_groups group_by_calls(unit *source);

/* What stands for the function that a call through a pointer comes to. See dispatchers.c. */
symbol *dispatcher_of(unit *source, const expression *call);

/* Whether that may be this function, if its address is taken. */
bool fits_call(const symbol *candidate, const expression *call);

/* The functions that a kernel can come to, with itself. */
symbol_list functions_under(unit *source, const kernel *root);

/* The bytes of all their frames. */
uint64_t frame_bytes_under(unit *source, const kernel *root);

/* Works out each function's effects and each kernel's, and holds block kernels to their rules. */
void find_effects(unit *source);

/* Once its effects are known, says which of a kernel's pointers touch each item. */
void find_certain_accesses(kernel *of);

/* Says whether a kernel is heavy and whether it rounds alike, for which it marks the functions that it reaches. */
void measure_effort(unit *source, kernel *measured);

/* Afterwards: lists the entry points of the kernels and of their variants. */
void list_entry_points(unit *source);

/* Afterwards: whether a call of a function may do more than give a value. */
bool has_side_effects(const symbol *called);

/*
 * A function's weight is the code that the elementary functions would add to it, in units of one exp. A compiler's time
 * grows faster than that: this much takes gcc a few seconds, and twenty times as much many minutes.
 */
#define MOST_WEIGHT 24U

/* Whether a function is one of runq's own elementary ones. */
bool is_elementary(const symbol *asked);

/* That of the unit's heaviest function, or some weight past MOST_WEIGHT. */
unsigned greatest_weight(unit *source);

/* Whether host code that is not strict has runq's own functions inlined in place of the C library's. */
bool takes_vector_math(unit *source);

#endif
