/* All of it that kernels have. */
#pragma once

#include <stddef.h>

int abs(int number);
long labs(long number);
long long llabs(long long number);
