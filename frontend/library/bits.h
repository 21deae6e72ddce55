/* The bit built-ins of gcc and clang that the dialect lacks. rq_gnu_X stands for __builtin_X. */
#ifndef RUNQ_LIBRARY_BITS_H
#define RUNQ_LIBRARY_BITS_H

static inline uint16_t rq_gnu_bswap16(uint16_t x)
{
    return (uint16_t)(x << 8 | x >> 8);
}

static inline uint32_t rq_gnu_bswap32(uint32_t x)
{
    return x << 24 | (x & 0xFF00) << 8 | (x >> 8 & 0xFF00) | x >> 24;
}

static inline uint64_t rq_gnu_bswap64(uint64_t x)
{
    return (uint64_t)rq_gnu_bswap32((uint32_t)x) << 32 | rq_gnu_bswap32((uint32_t)(x >> 32));
}

static inline unsigned __int128 rq_gnu_bswap128(unsigned __int128 x)
{
    return (unsigned __int128)rq_gnu_bswap64((uint64_t)x) << 64 | rq_gnu_bswap64((uint64_t)(x >> 64));
}

/* glibc has these as macros only when it optimises, and a build for debugging must take the same kernels. */
#define RQ_NETWORK_ORDER(name, width)                     \
    static inline uint##width##_t name(uint##width##_t x) \
    {                                                     \
        return rq_gnu_bswap##width(x);                    \
    }

RQ_NETWORK_ORDER(htonl, 32)
RQ_NETWORK_ORDER(ntohl, 32)
RQ_NETWORK_ORDER(htons, 16)
RQ_NETWORK_ORDER(ntohs, 16)

static inline uint32_t rq_gnu_bitreverse32(uint32_t x)
{
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F);
    return rq_gnu_bswap32(x);
}

static inline uint8_t rq_gnu_bitreverse8(uint8_t x)
{
    return (uint8_t)(rq_gnu_bitreverse32(x) >> 24);
}

static inline uint16_t rq_gnu_bitreverse16(uint16_t x)
{
    return (uint16_t)(rq_gnu_bitreverse32(x) >> 16);
}

static inline uint64_t rq_gnu_bitreverse64(uint64_t x)
{
    return (uint64_t)rq_gnu_bitreverse32((uint32_t)x) << 32 | rq_gnu_bitreverse32((uint32_t)(x >> 32));
}

/* The count is taken modulo the width. */
#define RQ_ROTATIONS(type, width)                                                \
    static inline type rq_gnu_rotateleft##width(type x, type count)              \
    {                                                                            \
        return (type)(x << (count & (width - 1)) | x >> (-count & (width - 1))); \
    }                                                                            \
    static inline type rq_gnu_rotateright##width(type x, type count)             \
    {                                                                            \
        return (type)(x >> (count & (width - 1)) | x << (-count & (width - 1))); \
    }

RQ_ROTATIONS(uint8_t, 8)
RQ_ROTATIONS(uint16_t, 16)
RQ_ROTATIONS(uint32_t, 32)
RQ_ROTATIONS(uint64_t, 64)

#define RQ_BIT_COUNTS(type, suffix)                                             \
    static inline int ffs##suffix(type x)                                       \
    {                                                                           \
        return x == 0 ? 0 : __builtin_ctz##suffix((unsigned type)x) + 1;        \
    }                                                                           \
    static inline int rq_gnu_ffs##suffix(type x)                                \
    {                                                                           \
        return ffs##suffix(x);                                                  \
    }                                                                           \
    static inline int rq_gnu_parity##suffix(unsigned type x)                    \
    {                                                                           \
        return __builtin_popcount##suffix(x) & 1;                               \
    }                                                                           \
    static inline int rq_gnu_clrsb##suffix(type x)                              \
    {                                                                           \
        return __builtin_clz##suffix((unsigned type)(x < 0 ? ~x : x) << 1 | 1); \
    }

RQ_BIT_COUNTS(int, )
RQ_BIT_COUNTS(long, l)
RQ_BIT_COUNTS(long long, ll)

#endif
