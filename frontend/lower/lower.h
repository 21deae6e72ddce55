/*
 * Lowering leaves code that means the same as C11 and as C++, to any compiler:
 *
 *   - Where the order of evaluation matters, operands are evaluated left to right into variables. An assignment's right
 *     side comes before its left.
 *   - Complex numbers are structs, and rows of run-time length are plain pointers.
 *   - Statement expressions are statements, and a compound literal whose address is taken is a variable.
 *   - In a function with jumps no variable has an initializer, since C++ cannot jump past one.
 *
 * For OpenCL it goes further, wherever that takes statements. opencl/ then rewrites single expressions.
 *
 * Lowering an expression adds the statements that must come first to the current list, and returns the rest.
 */
#ifndef RUNQ_FRONTEND_LOWER_H
#define RUNQ_FRONTEND_LOWER_H

#include "unit.h"

/* Rewrites the functions and static variables that the kernels reach. */
void lower_unit(unit *source);

/* Whether a pointer to this type is printed as one to its items: an array whose length C++ cannot write. */
bool is_flattened(const type *of);

/* Whether a call in OpenCL C passes the thread's state on, as each does but for most of the built-ins. */
bool takes_thread(const symbol *callee);

/* ---- What follows is for lower/ alone ---- */

typedef struct lowerer {
    unit *source;
    symbol *function;
    symbol *linker; /* See links.c. NULL if none is needed. */
    statement_list *current;
    statement_list *block;      /* The innermost that the user wrote, in which a compound literal lives. */
    statement_list temporaries; /* The declarations of the parser's. */
    bool heeds_stops;           /* See lone_calls.c, as for ... */
    label *end_of_pass;         /* ... where a thread that has stopped leaves the current thread loop. */
    LIST(const type *) loose;   /* The structs through which places that may be misaligned are reached. */
} lowerer;

/* ---- order.c ---- */

/* Whether evaluating an expression may do more than give a value. */
bool acts(expression *asked);

/* Adds a lowered expression as a statement, unless it does nothing. */
void emit(lowerer *state, expression *value);

/* Declares a variable in a list, and returns its name. */
expression *declare_in(lowerer *state, statement_list *list, symbol *variable);

/* Adds the assignment of a lowered value to a variable that only lowering sets. */
void emit_assignment(lowerer *state, expression *variable, expression *value);

/* A variable for a value that statements work out, or NULL if the value is void. */
expression *result_variable(lowerer *state, const expression *value);

/* A variable that holds a lowered value from now on. */
expression *copy_to_variable(lowerer *state, expression *value);

/* The same, unless nothing can change the value. */
expression *settle(lowerer *state, expression *value);

/* Lowers operands in place, so that they are evaluated in their order. */
void lower_in_order(lowerer *state, expression **operands, size_t count);

/* The same for the operands of an operator, which go in `operands` as left and right. */
void lower_operands(lowerer *state, const expression *value, expression *operands[2]);

/* Lowers an expression that is not always evaluated. Its statements go in `before`, unless commas can join them. */
expression *lower_apart(lowerer *state, expression *value, statement_list *before);

/* ---- expressions.c, places.c and complex.c ---- */

expression *lower_value(lowerer *state, expression *value);

/* Lowers an object that is read or written whole. */
expression *lower_object(lowerer *state, expression *place);

/* Lowers an assignment to such an object that is a volatile struct, given its lowered right side. */
expression *assign_volatile_struct(lowerer *state, const expression *value, expression *right);

/* Lowers `&place`, or the address of an array's first item. */
expression *lower_address(lowerer *state, expression *address);

/* A lowered place that stays the same however often it is evaluated. */
expression *settle_place(lowerer *state, expression *place);

/* Whether C++ has no arithmetic on this pointer as it is printed. */
bool has_odd_stride(const type *pointer);

/* Lowers the sum or difference of such a pointer. */
expression *lower_pointer_arithmetic(lowerer *state, expression *value);

/* Lowers a cast or an operator that has a complex operand or result. */
expression *lower_complex(lowerer *state, expression *value);

/* ---- lone_calls.c, for OpenCL ---- */

/* Makes a statement of a lowered call. Returns the variable that holds its result, or NULL if it has none. */
expression *emit_lone_call(lowerer *state, expression *call);

/* Lowers the body of a thread loop, adds the loop, and has its block leave the function if a thread stopped in it. */
void emit_loop_with_stops(lowerer *state, statement *loop);

/* ---- links.c ---- */

/* Adds the function that sets the addresses which a device's loader cannot, and returns it. NULL if there are none. */
symbol *link_statics(unit *source);

/* ---- variables.c and statements.c ---- */

void lower_declaration(lowerer *state, symbol *variable);
void lower_static(lowerer *state, symbol *variable);
expression *lower_literal(lowerer *state, expression *literal);

/* The static variable that stands for a string which is wide, or is used as more than a pointer. */
expression *string_as_variable(lowerer *state, const expression *string);

/* Adds a `return`, with any value that the function needs. */
void return_anything(lowerer *state, const token *place);

/* Lowers a block. If `result` is not NULL, its last statement's value is assigned to that. */
statement *lower_block(lowerer *state, const statement *block, expression *result);

#endif
