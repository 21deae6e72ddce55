static const double _Complex unit = 1.0iF;
static float _Complex turn(float _Complex z, int n) { while (n--) z *= unit; return ~z; }
RQ_KERNEL void k(rq_index i, double _Complex *z, _Bool *b)
{
    double _Complex w = __builtin_complex(1.0, (double)i), pair[2] = {1, 2.0i};
    z[i] = w / z[i] - turn(w, 3) * 2 + conj(pair[i & 1]), __real__ w += __imag__ z[0], w++;
    b[i] = w == 1 || !w ? cabs(w) : (int)-w;
}
