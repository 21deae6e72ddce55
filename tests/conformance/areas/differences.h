/* Differences that are only taken where they are positive, for the "language" area. */
#ifndef RUNQ_CONFORMANCE_DIFFERENCES_H
#define RUNQ_CONFORMANCE_DIFFERENCES_H

// clang-format off
/* Each leaves in `result` how far a is above b, or 0. Its operands have the type `number`. */
#define SPELLINGS(X, S)                                                                             \
    X(S, greater, result = a > b ? a - b : 0;)                                                      \
    X(S, less, result = b < a ? a - b : 0;)                                                         \
    X(S, at_least, result = a >= b ? a - b : 0;)                                                    \
    X(S, at_most, result = a <= b ? 0 : a - b;)                                                     \
    X(S, negative, result = -(b < a ? b - a : 0);)                                                  \
    X(S, statement, if (a > b) { result = a - b; })                                                 \
    X(S, in_place, if (a > b) { a -= b; } else { a = 0; } result = a;)                              \
    X(S, members, struct { number a, b; } s = {a, b}; if (s.a > s.b) { result = (s.a -= s.b); })    \
    X(S, parentheses, result = ((a) > (b) ? (a) - (b) : 0);)                                        \
    X(S, casts, result = a > b ? (number)a - (number)b : (number)-result;)                          \
    X(S, helpers, result = is_above_##S(a, b) ? subtract_##S(a, b) : 0;)
// clang-format on

#define COUNT_SPELLING(S, name, ...) +1
enum {
    SPELLING_COUNT = 0 SPELLINGS(COUNT_SPELLING, )
};

#endif
