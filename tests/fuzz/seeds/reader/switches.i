static uint64_t f(int64_t seed)
{
    int total = 0;
    switch (seed) {}
    switch (total++, seed);
    switch (seed) default: total += 2;
    switch (seed) case 1: case 2: total += 4;
    switch (seed & 3) { default: total += 8; case 1: total += 16; __attribute__((fallthrough)); case 2: break; }
    switch (seed & 1) { total = 0; case 0: switch (seed & 2) { case 0: total += 32; break; } total += 64; }
    switch (seed & 1) if (0) case 0: total += 128; else case 1: total += 256;
    for (int k = 0; k < 4; k++) {
        switch (k) { case 1: continue; case 2: break; default: total += k; }
        total += 512;
    }
    return total;
}
RQ_KERNEL void k(rq_index i, uint64_t *x) { x[i] = f(i); }
