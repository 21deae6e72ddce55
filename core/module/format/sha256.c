/* SHA-256 as FIPS 180-4 gives it: each chunk of 64 bytes is expanded to 64 words, and mixed into the state. */
#include "sha256.h"

#include <string.h>

/* The fractional parts of the cube roots of the first 64 primes. */
static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

/* The fractional parts of the square roots of the first 8 primes. */
static const uint32_t first_state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

static uint32_t rotate_right(uint32_t word, int bits)
{
    return word >> bits | word << (32 - bits);
}

static void expand_schedule(const uint8_t chunk[64], uint32_t schedule[64])
{
    for (size_t k = 0; k < 16; k++) {
        const uint8_t *word = chunk + 4 * k;
        schedule[k] = (uint32_t)word[0] << 24 | (uint32_t)word[1] << 16 | (uint32_t)word[2] << 8 | word[3];
    }
    for (size_t k = 16; k < 64; k++) {
        const uint32_t far = schedule[k - 15], near = schedule[k - 2];
        schedule[k] = schedule[k - 16] + (rotate_right(far, 7) ^ rotate_right(far, 18) ^ far >> 3) + schedule[k - 7] +
                      (rotate_right(near, 17) ^ rotate_right(near, 19) ^ near >> 10);
    }
}

static void absorb_chunk(uint32_t state[8], const uint8_t chunk[64])
{
    uint32_t schedule[64];
    expand_schedule(chunk, schedule);

    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (size_t k = 0; k < 64; k++) {
        const uint32_t first = h + (rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25)) +
                               ((e & f) ^ (~e & g)) + round_constants[k] + schedule[k];
        const uint32_t second =
            (rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

void sha256_begin(sha256 *hash)
{
    memcpy(hash->state, first_state, sizeof first_state);
    hash->length = 0;
}

void sha256_add(sha256 *hash, const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    while (size > 0) {
        const size_t used = hash->length % sizeof hash->chunk;
        const size_t room = sizeof hash->chunk - used;
        const size_t taken = size < room ? size : room;
        memcpy(hash->chunk + used, next, taken);
        if (taken == room) {
            absorb_chunk(hash->state, hash->chunk);
        }
        hash->length += taken;
        next += taken;
        size -= taken;
    }
}

void sha256_end(sha256 *hash, uint8_t digest[SHA256_SIZE])
{
    static const uint8_t padding[64] = {0x80};
    uint8_t bits[8];
    for (size_t k = 0; k < 8; k++) {
        bits[k] = (uint8_t)(hash->length * 8 >> (56 - 8 * k));
    }
    sha256_add(hash, padding, 64 - (hash->length + sizeof bits) % 64);
    sha256_add(hash, bits, sizeof bits);
    for (size_t k = 0; k < SHA256_SIZE; k++) {
        digest[k] = (uint8_t)(hash->state[k / 4] >> (24 - 8 * (k % 4)));
    }
}

void sha256_spell(const uint8_t digest[SHA256_SIZE], char text[2 * SHA256_SIZE + 1])
{
    static const char digits[] = "0123456789abcdef";
    for (size_t k = 0; k < SHA256_SIZE; k++) {
        *text++ = digits[digest[k] >> 4];
        *text++ = digits[digest[k] & 15];
    }
    *text = '\0';
}
