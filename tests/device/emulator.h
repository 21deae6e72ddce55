/* What the emulator gives the code that it compiles: where a thread is in the grid, and the ways that threads meet. */
#ifndef RUNQ_TESTS_EMULATOR_H
#define RUNQ_TESTS_EMULATOR_H

typedef struct emulated_thread {
    unsigned thread, block, block_size, grid_size, wave_size;
    unsigned char *shared_memory;
    void (*meet_block)(void);
    unsigned (*shuffle_down)(unsigned word, unsigned distance, unsigned lanes);
    void (*end_thread)(void);
    unsigned (*stack_depth)(void);
} emulated_thread;

/* A kernel NAME's emulate_NAME. It reads `*running` anew after each meeting, since other threads ran meanwhile. */
typedef void (*emulated_entry)(const emulated_thread *running, const void *const *parameters);

#endif
