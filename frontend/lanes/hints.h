/* Giving a C compiler hints for the loops that are left as they were written. No result rests on those. */
#ifndef RUNQ_FRONTEND_HINTS_H
#define RUNQ_FRONTEND_HINTS_H

#include "lanes.h"

/* The items of the shortest row that is worth a vector, and of the largest tile. */
#define LEAST_ROW 4
#define MOST_ITEMS 128

/* A walk over some functions. */
typedef struct hinter {
    visitor walk;
    unit *source;
    symbol_list functions;
    function *current;
} hinter;

/* Calls `look` with a hinter. */
void look_at_each_statement(unit *source, symbol_list functions, void (*look)(visitor *walk, statement *seen));

/* The constant below which it counts, if a tile's side could be that. Otherwise 0. */
int side_of(const statement *loop);

/* As a pragma would, unless the user's gives a number or asks for vectors. */
void unroll(context *run, statement *loop, int times);

#endif
