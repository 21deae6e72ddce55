/* Printing names and messages that come from files, and so may hold any bytes. */
#ifndef RUNQ_TOOL_TEXT_H
#define RUNQ_TOOL_TEXT_H

#include <stdio.h>

/* As fprintf, with any byte that could steer a terminal shown as \xNN. Long texts are cut short. */
__attribute__((format(printf, 2, 3))) void print_safely(FILE *stream, const char *format, ...);

#endif
