/* Initialisation crashes twice and the host jumps out. Another thread then completes it, with a nested call. */
#include "startup.h"
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>

static jmp_buf recovery_point;
static int attempt;

static void handle_crash(const char *message, size_t len) {
    printf("%.*s\n", (int)len, message);
    longjmp(recovery_point, 1);
}

int64_t call_host(void) { return ++attempt == 1 ? 0 : attempt == 2 ? get_first() : get_second(); }

static void *print_first(void *unused) { return printf("%d\n", (int)get_first()), NULL; }

int main(void) {
    terrace_set_host(&(terrace_host){.crash = handle_crash});
    if (!setjmp(recovery_point)) get_first();
    if (!setjmp(recovery_point)) get_first();
    pthread_t thread;
    pthread_create(&thread, NULL, print_first, NULL);
    pthread_join(thread, NULL);
}
