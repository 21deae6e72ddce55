/* What the emulator gives the code that it compiles: where a thread is in the grid, and the ways that threads meet. */
#ifndef RUNQ_TESTS_EMULATOR_H
#define RUNQ_TESTS_EMULATOR_H

typedef struct emulated_thread {
    unsigned thread, block, block_size, grid_size, wave_size;
    unsigned char *shared_memory;
    void (*meet_block)(void);
    unsigned (*shuffle_down)(unsigned word, unsigned distance, unsigned lanes);
    unsigned (*shuffle)(unsigned word, unsigned lane, unsigned first, unsigned count);
    unsigned (*vote)(unsigned truth, unsigned first, unsigned count);
    unsigned (*vote_in_block)(unsigned truth);
    void (*meet_lanes)(unsigned first, unsigned count);
    void (*end_thread)(void);
    unsigned (*stack_depth)(void);
} emulated_thread;

/* A kernel NAME's emulate_NAME. It reads `*running` anew after each meeting, since other threads ran meanwhile. */
typedef void (*emulated_entry)(const emulated_thread *running, const void *const *parameters);

#endif
