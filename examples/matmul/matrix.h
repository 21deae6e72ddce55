/* What the kernel and its caller share. */
#ifndef MATRIX_H
#define MATRIX_H

/* The edge of the square of the product that one block computes, with a thread for each item. */
#define TILE 16
#define TILE_ITEMS (TILE * TILE)

/* A matrix, stored row by row. */
typedef struct matrix {
    int rows, columns;
    float *items;
} matrix;

/* How many tiles cover that many rows or columns. */
static inline int tiles_for(int length)
{
    return (length + TILE - 1) / TILE;
}

#endif
