#include <runq/kernel.h>

#include <complex.h>
#include <math.h>

/* A square of the complex plane, cut into pixels. */
typedef struct window {
    double complex corner;
    double pixel;
    int size;
} window;

/* Stores how soon each point escapes, as a smooth count of steps, or 0 if it stays. Those are the Mandelbrot set. */
RQ_KERNEL void escape(rq_index row, rq_index column, window view, int steps, float *image, rq_sum_f64 *area)
{
    const double complex c = view.corner + view.pixel * ((double)column + 0.5 + ((double)row + 0.5) * I);
    double complex z = 0;
    int step = 0;
    for (; step < steps && creal(z) * creal(z) + cimag(z) * cimag(z) < 1e4; step++) {
        z = z * z + c;
    }
    image[row * view.size + column] = step == steps ? 0 : (float)(step + 3 - log2(log(cabs(z))));
    rq_combine(area, step == steps ? view.pixel * view.pixel : 0);
}
