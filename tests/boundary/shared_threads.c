/* Threads race to make the first call, work on copies of the library's globals, and release them after it closes. */
#include "shared.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Helgrind does not model atomics, so for it the main thread opens and closes the library. */
enum { THREAD_COUNT = 4, CALL_COUNT = UNDER_HELGRIND ? 3 : 10000 };
static atomic_long live_block_count, initialization_count, checksums[THREAD_COUNT];
static pthread_barrier_t barrier;

static void *allocate(size_t size) { return live_block_count++, malloc(size); }
static void deallocate(void *block) { live_block_count--, free(block); }
static void count_initialization(const char *text, size_t len) { initialization_count++; }

static long compute_checksum(void) {
    long checksum = 0;
    for (int call = 0; call < CALL_COUNT; call++) {
        terrace_str name = shared_get_name(call % 3), copy = terrace_str_share(&name);
        terrace_str_release(name);
        checksum += terrace_str_len(&copy) + shared_update_copies(call % 64 ? 1 : 2);
        terrace_str_release(copy);
        if (call % 100 == 0) checksum += shared_free_deep_tree(1000);
    }
    return checksum;
}

static void *run_thread(void *checksum) {
    pthread_barrier_wait(&barrier);
    *(atomic_long *)checksum = compute_checksum();
    if (UNDER_HELGRIND) return NULL;
    terrace_str name = shared_get_name(0);
    if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) shared_close();
    pthread_barrier_wait(&barrier);
    terrace_str_release(name);
    return NULL;
}

int main(void) {
    terrace_set_host(&(terrace_host){allocate, realloc, deallocate, .dbg = count_initialization});
    if (UNDER_HELGRIND) shared_update_copies(0);
    pthread_t threads[THREAD_COUNT];
    pthread_barrier_init(&barrier, NULL, THREAD_COUNT);
    for (int index = 0; index < THREAD_COUNT; index++) pthread_create(&threads[index], NULL, run_thread, &checksums[index]);
    for (int index = 0; index < THREAD_COUNT; index++) pthread_join(threads[index], NULL);
    shared_close();
    printf("%ld initialisation, %ld live blocks\n", (long)initialization_count, (long)live_block_count);
    long expected = compute_checksum(), mismatch_count = 0;
    for (int index = 0; index < THREAD_COUNT; index++) mismatch_count += checksums[index] != expected;
    printf("%ld wrong checksums\n", mismatch_count);
}
