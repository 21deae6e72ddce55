/* The types of a 64-bit machine. */
#pragma once

typedef unsigned long size_t;
typedef long ptrdiff_t;
extern void *const NULL;

#define NULL NULL
#define offsetof offsetof
