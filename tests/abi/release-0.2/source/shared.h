#ifndef SHARED_H
#define SHARED_H

#include <stdint.h>

typedef struct tuning {
    uint8_t shift;
    double factor[2];
} tuning;

#endif
