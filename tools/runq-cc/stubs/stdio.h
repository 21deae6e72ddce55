/* All of it that kernels have. */
#pragma once

#include <stddef.h>

int printf(const char *format, ...);
