/* Records whose layout takes more than the usual rule. */
// clang-format off
#include <stdint.h>

typedef int loose_int __attribute__((aligned(1)));
typedef short strict_short __attribute__((aligned(8)));
typedef int byte_by_mode __attribute__((mode(QI)));
typedef float four_floats __attribute__((vector_size(16)));
enum __attribute__((packed)) small { SMALL_LOW = -1, SMALL_HIGH = 100 };
enum wide { WIDE_LOW = -1, WIDE_HIGH = 0x100000000 };
enum positive { POSITIVE = 0x80000000, AFTER_POSITIVE };

struct straddling { char c; int a : 20, b : 20; long long d : 50; short e : 9, f : 9; _Bool g : 1; };
struct padded { char a : 3; int : 0; char b : 2; long : 7; char c; long : 0; };
struct only_padded { char a; int : 4; };
struct __attribute__((packed)) packed_fields { char a : 7; int b : 30; char c : 6; long : 0; long d : 64; };
struct packed_member { char a; int b : 31 __attribute__((packed)); long c __attribute__((packed)); char d; };
struct aligned_field { char a : 1; int b : 3 __attribute__((aligned(8))); char c; };
struct typedef_fields { char a; loose_int b : 30; char c; strict_short d : 3; enum small e : 8; };
struct wide_fields { char a; unsigned __int128 b : 100; uint64_t c : 33, d : 33; };
union field_union { int a : 3; char b; long : 40; };
struct by_typedefs { char a; loose_int b; strict_short c; byte_by_mode d; loose_int e[3]; four_floats f; };
struct packed_around { char a; struct straddling b; strict_short c; _Alignas(4) char d; } __attribute__((packed));
struct both { char a; int b; } __attribute__((packed, aligned(4)));
struct anonymous { char a; union { struct { char b; int c : 5; }; double d; }; struct { char e; } f[3]; };
struct flexible { char a; long b[]; };
struct empty_parts { char a; struct {} b; long c[0]; char d; };
struct numbers { char a; long double b; char c; float _Complex d; char e; double _Complex f; __int128 g; };
struct atomics { char a; _Atomic int b; char c; _Atomic(struct { char x[2]; }) d; _Atomic long e; };

#pragma pack(push, 2)
struct packed_by_two { char a; long b; int c : 20, d : 20; char e; int : 0; char f; _Alignas(8) char g; };
#pragma pack(push, 1)
struct packed_by_one { char a; struct packed_by_two b; strict_short c; } __attribute__((aligned(8)));
#pragma pack(pop)
union again_by_two { char a[3]; long b : 17; };
#pragma pack(pop)
struct unpacked { char a; long b; };
