    return row<:1:> + 2<:row:>;
enum colour { RED, GREEN = 5, BLUE, DARK = -2, DARKER, };
enum counted { ZERO, ONE, TWO };
static uint64_t f(int64_t seed)
{
    enum colour c = seed;
    enum counted n = 1, *pointer = &n;
    unsigned *as_unsigned = &n;
    c++, c += 2, c |= BLUE, --n, *pointer += 77, ++*as_unsigned;
    for (enum counted k = ZERO; k <= TWO; k++) {
        c = c + k;
    }
    return (uint64_t[]){c, n, DARKER, sizeof RED, _Generic((RED),int:1,double:2,default:0), _Generic((c),int:1,double:2,default:0), _Generic((n),int:1,double:2,default:0), n - 100 < 0, ONE - 100 < 0, (enum counted)-1 > 0, _Generic((seed ? RED : ONE),int:1,double:2,default:0), (uint64_t)(c * 0.5)}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
