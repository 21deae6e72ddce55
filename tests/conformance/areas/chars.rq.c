/* Built once for each sign of `char`. */
#include <runq/kernel.h>

#include <limits.h>

typedef struct flags {
    char low : 3, high : 5;
} flags;

static const char table[] = {(char)200, 1}, word[] = "\xe9";

static int branch_on(char byte)
{
    switch (+byte) {
    case 200:
        return 1;
    case -56:
        return 2;
    default:
        return 3;
    }
}

// NOLINTBEGIN(bugprone-narrowing-conversions): they are what is tested.
/* `byte`, and the only item of `bytes`, have the bits of 200. */
RQ_KERNEL void use_chars(rq_index i, char byte, double real, const char *bytes, int *out)
{
    char halved = byte, shifted = byte, lessened = byte;
    const flags packed = {.low = byte + 7, .high = 1};
    halved /= 2;
    shifted >>= 1;
    lessened -= 0.5;
    const int results[] = {CHAR_MIN,   byte,       bytes[i], table[i],          word[i],
                           "\xe9"[i],  '\xe9',     halved,   shifted,           lessened,
                           packed.low, (char)real, byte > 0, (int)(byte * 0.5), branch_on(byte)};
    for (size_t k = 0; k < sizeof results / sizeof *results; k++) {
        out[k] = results[k];
    }
}
// NOLINTEND(bugprone-narrowing-conversions)
