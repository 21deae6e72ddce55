/* Initialisers and jumps that are plain C, and that C++ refuses as they are written. */
#include <runq/kernel.h>

enum material {
    VACUUM = -1,
    AIR,
    WATER = 2,
    STEEL,
    MATERIAL_COUNT
};

typedef struct state {
    double density, speed[2];
    struct {
        int low, high;
    } range;
    union {
        int tag;
        float weight;
    };
    const void *data;
} state;

static const double densities[MATERIAL_COUNT] = {[STEEL] = 7800, [AIR] = 1.25, [WATER] = 1000};
static const char complements[] = {['T'] = 'A', ['A'] = 'T'};
static const int steps[][2] = {[1] = {[1] = 5}, {6, 7}, [0][1] = 4};
static const state states[] = {{.range = {.high = 2, .low = 1}, .density = 3}, {4, .tag = 5}};

static double first_speed(state of)
{
    return of.speed[0] + of.density;
}

static inline RQ_KERNEL void designators(rq_index i, double *out)
{
    const state mine = {.tag = 9, .range.high = 8, .speed[1] = 7, .density = (double)i + 6};
    out[0] = densities[AIR] + densities[1] + densities[WATER] + densities[STEEL];
    out[1] = complements['A'] + complements['B'] + (int)sizeof complements;
    out[2] = 1000 * steps[0][1] + 100 * steps[1][1] + 10 * steps[2][0] + steps[1][0];
    out[3] = 1000 * states[0].density + 100 * states[0].range.low + 10 * states[1].density + states[1].tag;
    out[4] = 1000 * mine.tag + 100 * mine.range.high + 10 * mine.speed[1] + mine.density + mine.range.low;
    out[5] = first_speed((state){.speed = {1, 2}, .density = 10});
}

static double skip_or_compute(int skip)
{
    double result = -1;
    if (skip) {
        goto done;
    }
    const double half = 0.5, *alias = &half, twice = 4 * *alias;
    const double row[2][2] = {{1, twice}, {3}};
    state local = {.tag = 4};
    result = half + row[0][1] + row[1][0] + row[1][1] + local.tag;
done:
    return result;
}

static int pick(int choice)
{
    switch (choice) {
    case 0:;
        int shared = 10;
        return shared;
    default:
        shared = 20;
        return shared + choice;
    }
}

RQ_KERNEL inline void jumps(rq_index i, double *out)
{
    out[i] = skip_or_compute((int)i);
    out[2 + i] = pick((int)i);
}
