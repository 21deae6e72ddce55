# The kernel gives what runq's gives, when a loop stands in for two blocks of two threads. nvcc must take it too.
take '__global__' >scale.cu
cat >grid.cpp <<'EOF'
#include <stdint.h>
#include <stdio.h>

#define __global__
#define atomicAdd(place, value) (*(place) += (value))
static struct { unsigned x; } blockIdx, threadIdx, blockDim = {2};
#include "scale.cu"

int main()
{
    double x[] = {1, 2, 3, 100}, total = 0;
    for (blockIdx.x = 0; blockIdx.x < 2; blockIdx.x++) {
        for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) {
            scale(3, 2, x, &total);
        }
    }
    printf("%g %g %g, %g\n", x[0], x[1], x[2], total);
}
EOF
c++ -Wall -Wextra -Werror grid.cpp -o grid
./grid | expect '2 4 6, 12'

need_program nvcc
nvcc -arch=sm_90 -include stdint.h -ptx scale.cu
expect_part .entry <scale.ptx
