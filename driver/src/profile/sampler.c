// Linked into a program that `terrace profile` runs. On each tick of CPU time, in any thread, it appends a record to the
// file that TERRACE_SAMPLES names: MAX_DEPTH 64-bit words, with the addresses of the stack's frames, innermost first,
// padded with zeros. Addresses are those in the executable's file, and frames in other objects are left out. Each record
// is written at once, so a crash loses none.

#define _GNU_SOURCE
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

enum { MAX_DEPTH = 32, PERIOD_MICROSECONDS = 1000 };
// The handler's frame and the kernel's signal trampoline.
enum { HANDLER_DEPTH = 2 };

// The linker defines these.
extern const char __executable_start[], etext[];

static int sample_file;
static uintptr_t load_bias;

static void record_sample(int signal) {
    int saved_errno = errno;
    void *frames[HANDLER_DEPTH + MAX_DEPTH];
    uint64_t record[MAX_DEPTH] = {0};
    int depth = backtrace(frames, HANDLER_DEPTH + MAX_DEPTH), count = 0;
    for (int index = HANDLER_DEPTH; index < depth; index++) {
        // A return address is just past its call.
        uintptr_t address = (uintptr_t)frames[index] - (index > HANDLER_DEPTH);
        if (address >= (uintptr_t)__executable_start && address < (uintptr_t)etext) record[count++] = address - load_bias;
    }
    if (write(sample_file, record, sizeof record) < 0) sample_file = -1;
    errno = saved_errno;
}

// The first object is the executable.
static int find_load_bias(struct dl_phdr_info *object, size_t size, void *data) {
    load_bias = object->dlpi_addr;
    return 1;
}

__attribute__((constructor)) static void start_sampling(void) {
    const char *path = getenv("TERRACE_SAMPLES");
    if (!path) return;
    sample_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    dl_iterate_phdr(find_load_bias, NULL);
    // The first call loads the unwinder, which a signal handler must not do.
    void *frame;
    backtrace(&frame, 1);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = record_sample, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, PERIOD_MICROSECONDS}, {0, PERIOD_MICROSECONDS}}, NULL);
}
