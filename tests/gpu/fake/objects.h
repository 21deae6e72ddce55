/* The fake driver's insides. */
#ifndef RUNQ_TESTS_FAKE_OBJECTS_H
#define RUNQ_TESTS_FAKE_OBJECTS_H

#include "fake.h"

#pragma GCC visibility push(default)
#include <cuda.h>
extern fake_driver fake_cuda;
#pragma GCC visibility pop

#include <stdlib.h>
#include <string.h>

/* Exports a function under the symbol that CUDA 12.0 has for it. */
#define EXPORTED_AS(symbol) __asm__(symbol) __attribute__((visibility("default")))

typedef enum object_kind {
    DEVICE_MEMORY,
    PINNED_MEMORY,
    UNIFIED_MEMORY,
    STREAM,
    EVENT,
    GRAPH,
    READY_GRAPH,
    TOKEN,
    MODULE,
    KERNEL
} object_kind;

/* One piece of a stream's work: whichever of its parts are set. */
typedef struct command {
    struct command *next;
    char *to;
    const char *from; /* NULL for a fill. */
    size_t bytes;
    unsigned char byte;
    CUhostFn function;
    void *data;
    bool is_kernel;
    uint64_t *signal, sequence;
} command;

/* What every handle points to. */
typedef struct object {
    struct object *next;
    object_kind kind;
    int device;
    char *bytes; /* Of memory. */
    size_t size;
    command *commands;        /* Of a stream or a graph. */
    struct object *capture;   /* A stream's graph in the making. */
    void *recorded_on;        /* An event's stream ... */
    uint64_t number;          /* ... and the capture that it was in, if any. Of a graph, the capture that made it. */
    struct object *tokens[4]; /* The user objects that a graph holds. A token's one command is its destructor. */
    int references;           /* Of a token. */
    double issued_at;         /* When a stream last got work. */
    unsigned flags;
    int allowed_shared_memory; /* Of a kernel. */
} object;

/* What a call needs, and what it is. */
typedef enum call_kind {
    ANYWHERE,
    IN_CONTEXT, /* It needs a current context, and reports a sticky fault. */
    RELEASE     /* It does its work even when it fails. */
} call_kind;

/* Counts a call, and tells whether it fails. */
CUresult begin_call(const char *symbol, call_kind kind);

#define CHECK(call)                      \
    do {                                 \
        const CUresult checked = (call); \
        if (checked != CUDA_SUCCESS) {   \
            return checked;              \
        }                                \
    } while (0)

/* Holds the driver's one lock to the end of the calling block. */
#define TAKE_TURN __attribute__((cleanup(end_turn), unused)) const bool turn = begin_turn()
bool begin_turn(void);
void end_turn(const bool *turn);

#define BEGIN_AS(symbol, kind) \
    TAKE_TURN;                 \
    CHECK(begin_call(symbol, kind))
#define BEGIN(kind) BEGIN_AS(__func__, kind)

/* Fails the present call as a breach of the driver's rules unless the condition holds. */
#define REQUIRE(condition) CHECK((condition) ? CUDA_SUCCESS : (note_breach(), CUDA_ERROR_ILLEGAL_STATE))
void note_breach(void);

/* The fault that each device has had. */
extern CUresult faults[FAKE_DEVICES];

/* The device of the current context, or -1. */
int current_device(void);
CUcontext context_of(int device);

/* Makes an object on the current device, and destroys one. */
object *create_object(object_kind kind);
void destroy_object(object *which);

/* Whether a handle is a live object of that kind on the current device. */
bool is_live(const void *handle, object_kind kind);

/* The same, on any device. */
bool is_live_anywhere(const void *handle, object_kind kind);

/* The allocation that holds an address, or NULL. */
object *allocation_at(const void *address);

/* Whether this thread may allocate or wait: it has asked to, or nobody is capturing in the default mode. */
bool may_wait(void);
extern _Thread_local CUstreamCaptureMode capture_mode;

/* Destroys an object for the call of that symbol. */
CUresult release(const char *symbol, void *handle, object_kind kind);

/* Adds work to the end of an object's. */
void append(object *list, command work);

/* Adds work to a stream, or to the graph that it is captured into. */
CUresult issue(CUstream stream, command work);

/* Runs the work of a stream, or of all those on the current device. */
CUresult drain(object *stream);
void drain_device(void);

#endif
