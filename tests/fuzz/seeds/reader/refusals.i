static int count; _Thread_local long double wide = 1.0L; __asm__("nop"); int named __asm__("x"); FILE *log;
typedef int four __attribute__((vector_size(16))); struct none {}; _Atomic(int) atom;
void wait(rq_block b) { int s[2], t; RQ_EACH_INDEX(b, j, 0, 9) { s[j] += 1; ++t; return; rq_grid_barrier(b); } }
int odd(int n) { int v[n], f(void); extern const int e; __asm__ volatile(""); return _Generic(n, int: 1) + *&(int){1}; }
RQ_KERNEL void k(rq_block b, _Alignas(8) double x[restrict]) { static const char *const s = u8"a\"b"; }
