/* Types for signatures, which must come from a header. */
#pragma once

typedef struct callback {
    void (*call)(int);
} callback;

typedef struct nested {
    int n;
    callback inner[2];
} nested;

typedef struct large {
    char bytes[4090];
} large;

typedef struct huge {
    char bytes[600000];
} huge;

typedef struct sparse {
    _Alignas(128) int n;
} sparse;

typedef struct view {
    int count;
    double *items;
} view;
