# 1 "/usr/include/stdio.h" 1 3
typedef struct _IO_FILE FILE;
extern FILE *stderr, *stdout;
extern int printf(const char *, ...), fprintf(FILE *, const char *, ...), puts(const char *) __asm__("puts");
# 2 "k.rq.c" 2
RQ_KERNEL void k(rq_index i, const char *name, double *x)
{
    printf("%d %5.2f %-*s %c %llx %% %p\n", (int)i, x[i], 3, name, 'c', 1ULL, x);
    fprintf(stderr, "%g %zu %hhd %a", 1.0f, sizeof i, 3, *x), puts("done"), putchar('\n'), fputs(name, stdout);
    i > 0 ? (void)0 : __assert_fail("i > 0", "k.rq.c", 3, __func__);
    if (x[i] < 0) abort();
    if (x[i] > 9) exit(2);
}
