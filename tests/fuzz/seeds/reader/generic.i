    return row<:1:> + 2<:row:>;
static int twice(int x) { return 2 * x; }
static int thrice(double x) { return 3 * x; }
static uint64_t f(int64_t seed)
{
    typedef struct { int x; } boxed;
    const int fixed = seed;
    volatile short changing = 1;
    int row[2] = {0}, target = 0, calls = 0;
    _Generic(1.0, double: target, default: calls) = 9;
    return (uint64_t[]){_Generic((fixed),int:1,double:2,default:0), _Generic((changing),int:1,double:2,default:0), _Generic((row),int:1,double:2,default:0), _Generic((&fixed),int:1,double:2,default:0), _Generic(((const int)1),int:1,double:2,default:0), target, _Generic(twice, int (*)(int): 1, default: 2), _Generic(&row, int (*)[3]: 1, int (*)[2]: 2), _Generic((boxed){1}, boxed: 1, default: 2), _Generic(calls++, default: 5, long: calls++), calls, _Generic(fixed, int: twice, double: thrice)(fixed), _Generic(fixed, const int: 1, int: 2), _Generic(1.0f, long double: 1.0L, float: 3), _Generic((row - row),int:1,double:2,default:0), sizeof _Generic(0, int: row)}[0];
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
