# The loop gives what runq's kernel gives, but adds to the variable.
cc -fopenmp -x c - -o probe <<<'int main(void) {}' || skip "the compiler has no OpenMP"
cat >loop.c <<EOF
#include <stdint.h>
#include <stdio.h>

int main(void)
{
    const int64_t n = 3;
    double factor = 2, x[] = {1, 2, 3}, total = 100;
$(take '#pragma omp')
    printf("%g %g %g, %g\n", x[0], x[1], x[2], total);
}
EOF
cc -Wall -Wextra -Werror -fopenmp loop.c -o loop
OMP_NUM_THREADS=2 ./loop | expect '2 4 6, 112'
