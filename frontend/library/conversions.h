/* Reads one conversion of a printf format. The front end does so for a literal format, and rq_print at run time. */
#ifndef RUNQ_LIBRARY_CONVERSIONS_H
#define RUNQ_LIBRARY_CONVERSIONS_H

/* Arguments are counted from 0, after the format. An absent argument or precision is -1, and an absent width 0. */
typedef struct rq_conversion {
    const char *length, *end; /* Where its length starts, or else its letter; and what follows it. */
    int argument, width_argument, precision_argument;
    long width, precision;
    int bits; /* Of an integer argument, as the length gives it. */
    char letter;
    _Bool left, plus, space, alternate, zeros, grouped; /* The flags - + space # 0 and ' */
    _Bool numbered;                                     /* It names an argument, as %2$d does. */
    _Bool valid;                                        /* It is one that kernels have. */
} rq_conversion;

static inline _Bool rq_is_among(char letter, const char *letters)
{
    while (*letters != 0 && *letters != letter) {
        letters++;
    }
    return *letters != 0;
}

static inline _Bool rq_prints_integer(const rq_conversion *conversion)
{
    return rq_is_among(conversion->letter, "diouxX");
}

static inline _Bool rq_prints_floating(const rq_conversion *conversion)
{
    return rq_is_among(conversion->letter, "aAeEfFgG");
}

/* %lc or %ls */
static inline _Bool rq_prints_wide(const rq_conversion *conversion)
{
    return *conversion->length == 'l' && rq_is_among(conversion->letter, "cs");
}

static inline int rq_last_argument(const rq_conversion *conversion)
{
    const int width = conversion->width_argument, precision = conversion->precision_argument;
    const int last_star = width > precision ? width : precision;
    return conversion->argument > last_star ? conversion->argument : last_star;
}

static inline _Bool rq_take_letter(rq_conversion *read, char letter)
{
    const _Bool found = *read->end == letter;
    read->end += found;
    return found;
}

/* No digits mean 0. */
static inline int rq_take_number(rq_conversion *read)
{
    long number = 0;
    for (; *read->end >= '0' && *read->end <= '9'; read->end++) {
        number = number * 10 + (*read->end - '0');
        if (number > 0x7FFFFFFF) {
            read->valid = 0;
            number = 0;
        }
    }
    return (int)number;
}

/* The argument that an N$ names, if one comes next. */
static inline int rq_take_position(rq_conversion *read)
{
    const char *start = read->end;
    const int position = rq_take_number(read);

    if (position > 0 && rq_take_letter(read, '$')) {
        read->numbered = 1;
        return position - 1;
    }
    read->end = start;
    return -1;
}

static inline void rq_take_flags(rq_conversion *read)
{
    for (; rq_is_among(*read->end, "-+ #0'"); read->end++) {
        read->left |= *read->end == '-';
        read->plus |= *read->end == '+';
        read->space |= *read->end == ' ';
        read->alternate |= *read->end == '#';
        read->zeros |= *read->end == '0';
        read->grouped |= *read->end == '\'';
    }
}

/* A width or a precision: the number, or for a star the argument that holds it. */
static inline void rq_take_amount(rq_conversion *read, long *amount, int *argument, int *next_argument)
{
    if (rq_take_letter(read, '*')) {
        const int position = rq_take_position(read);
        *argument = position >= 0 ? position : (*next_argument)++;
    } else {
        *amount = rq_take_number(read);
    }
}

static inline int rq_take_length(rq_conversion *read)
{
    if (rq_take_letter(read, 'h')) {
        return rq_take_letter(read, 'h') ? 8 : 16;
    }
    if (rq_take_letter(read, 'l')) {
        rq_take_letter(read, 'l');
        return 64;
    }
    return rq_take_letter(read, 'j') || rq_take_letter(read, 'z') || rq_take_letter(read, 't') ? 64 : 32;
}

/* Reads from a % that no second one follows. `next_argument` counts those that were taken in order. */
static inline rq_conversion rq_read_conversion(const char *percent, int *next_argument)
{
    rq_conversion read = {
        .end = percent + 1, .width_argument = -1, .precision_argument = -1, .precision = -1, .valid = 1};
    const int position = rq_take_position(&read);

    rq_take_flags(&read);
    rq_take_amount(&read, &read.width, &read.width_argument, next_argument);
    if (rq_take_letter(&read, '.')) {
        rq_take_amount(&read, &read.precision, &read.precision_argument, next_argument);
    }
    read.argument = position >= 0 ? position : (*next_argument)++;
    read.length = read.end;
    read.bits = rq_take_length(&read);
    read.letter = *read.end;

    const _Bool bare = read.end == read.length, single_l = read.end == read.length + 1 && *read.length == 'l';
    const _Bool takes_l = rq_prints_floating(&read) || rq_is_among(read.letter, "cs");
    read.valid &= rq_prints_integer(&read) || (takes_l && (bare || single_l)) || (read.letter == 'p' && bare);
    read.end += read.letter != 0;
    return read;
}

#endif
