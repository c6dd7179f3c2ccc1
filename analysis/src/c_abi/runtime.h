/*
 * Whoever owns a value that holds a string, a list or a box must end it exactly once: by passing it to a function
 * that consumes it, or to its type's `_release`. `_share` gives a second value to own. Copying a struct does not.
 * A library is reentrant, and several threads may call it at once with values that they do not share.
 */
#ifndef TERRACE_RUNTIME_H
#define TERRACE_RUNTIME_H

/* A number with 18 decimal places. */
typedef struct terrace_dec { __extension__ __int128 attos; } terrace_dec;
__extension__ typedef __int128 terrace_i128;
__extension__ typedef unsigned __int128 terrace_u128;

/* UTF-8 text. Read it with the functions below, since a short one is held in these fields themselves. */
typedef struct terrace_str { void *private_0, *private_1; uint64_t private_2; } terrace_str;

/* Copies `len` bytes, replacing any that are not UTF-8. The caller owns the result. */
terrace_str terrace_str_of(const char *bytes, size_t len);
/* The bytes, with no zero after them. They last until `*text` is moved or ended. */
const char *terrace_str_bytes(const terrace_str *text);
size_t terrace_str_len(const terrace_str *text);
terrace_str terrace_str_share(const terrace_str *text);
void terrace_str_release(terrace_str text);

/* What the host does in place of the runtime. A null field keeps the default. */
typedef struct terrace_host {
    /* All three or none, as malloc, realloc and free. Blocks must be aligned to 8 bytes. */
    void *(*allocate)(size_t size);
    void *(*reallocate)(void *block, size_t size);
    void (*deallocate)(void *block);
    /* If this returns, the process ends with status 1. After a longjmp out of it, the call's values have leaked. */
    void (*crash)(const char *message, size_t len);
    void (*dbg)(const char *message, size_t len);
    void (*expect_failed)(const char *message, size_t len);
    /* Standard output. */
    void (*write)(const char *bytes, size_t len);
} terrace_host;

/*
 * Copies `*host`, for every Terrace library in the process. Call it while no other thread is in a library, and change
 * the allocator only while no value is live.
 */
void terrace_set_host(const terrace_host *host);

#endif
