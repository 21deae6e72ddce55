/*
 * From LLVM 17 on, AMD's back end takes the float 0 - x for -x wherever the next instruction can negate an operand. For
 * x = +0 that gives -0, where C says +0. No option stops it, and the source does not show where it will happen: the
 * optimiser makes that subtraction out of sums, products and whatever constants reach them.
 *
 * So this reads the code between the optimiser and the back end, where every constant is in its place. The result of a
 * sum with +0 goes through an empty piece of assembly, which is no instruction but which nothing is folded through.
 */
#include "zeros.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The back end may turn any of these into a subtraction. */
static bool defines_sum(const char *line)
{
    return strncmp(line, "  %", 3) == 0 && (strstr(line, " = fsub ") || strstr(line, " = fadd ") ||
                                            strstr(line, " @llvm.fma.") || strstr(line, " @llvm.fmuladd."));
}

static bool has_positive_zero(const char *line)
{
    return strstr(line, " 0.000000e+00") || strstr(line, " zeroinitializer");
}

/* A sum's type, or NULL if that is not at risk, as double is not. No vector for these chips has over two floats. */
static const char *type_at_risk(const char *line)
{
    if (strstr(line, " x float> ")) {
        return strstr(line, " <2 x float> ") ? "<2 x float>" : NULL;
    }
    return strstr(line, " float ") ? "float" : NULL;
}

/* The assembly takes over the sum's name, so no other line changes. */
static void write_guarded(const char *line, const char *type, FILE *out)
{
    const char *name = strchr(line, '%') + 1;
    const int length = (int)strcspn(name, " ");
    fprintf(out, "  %%unguarded.%s\n", name);
    fprintf(out, "  %%%.*s = call %s asm \"\", \"=v,0\"(%s %%unguarded.%.*s)\n", length, name, type, type, length,
            name);
}

char *guard_sums_with_zero(char *code)
{
    char *guarded = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&guarded, &size);
    if (!out) {
        return NULL;
    }
    for (const char *line = NULL; (line = strsep(&code, "\n"));) {
        const char *type = has_positive_zero(line) && defines_sum(line) ? type_at_risk(line) : NULL;
        if (type) {
            write_guarded(line, type, out);
        } else {
            fprintf(out, "%s\n", line);
        }
    }
    const bool is_whole = !ferror(out);
    if (fclose(out) != 0 || !is_whole) {
        free(guarded);
        return NULL;
    }
    return guarded;
}
