// Usage: launcher REPORT SECONDS PREFAULT_BYTES COUNTS_INSTRUCTIONS PROGRAM [ARGUMENT...]
//
// Runs a program under a timeout, and writes to REPORT its wait status, its wall and CPU time in nanoseconds, its peak
// resident memory in bytes, and its user-mode instruction count, or -1 without a hardware counter. Linux charges a
// process with the memory of the one that started it, so the compiler, with LLVM loaded, cannot measure a small program
// by itself.

#define _DEFAULT_SOURCE
#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A program that prints for ever must not fill the disk.
static const struct rlimit MAX_OUTPUT = {1 << 30, 1 << 30};

static long long get_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static long long to_nanoseconds(struct timeval time) {
    return time.tv_sec * 1000000000LL + time.tv_usec * 1000LL;
}

// A virtual machine may return free pages to its host. Refilling them would be charged, erratically, to the program.
static void prefault_memory(size_t size) {
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return;
    madvise(memory, size, MADV_HUGEPAGE);
    for (size_t offset = 0; offset < size; offset += 4096) ((volatile char *)memory)[offset] = 1;
    munmap(memory, size);
}

// A counter that the child inherits and starts at its exec, and that sums over its threads and children.
static int open_instruction_counter(void) {
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = PERF_TYPE_HARDWARE,
        .config = PERF_COUNT_HW_INSTRUCTIONS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

// The count is scaled up if the counter was multiplexed with others.
static long long read_counter(int counter) {
    struct { unsigned long long value, enabled, running; } reading;
    if (counter < 0 || read(counter, &reading, sizeof reading) != sizeof reading || !reading.running) return -1;
    return reading.value * ((double)reading.enabled / reading.running);
}

int main(int count, char **arguments) {
    if (count < 6) return 2;
    // Neither process outlives its parent, even if that is killed.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    long long microseconds = atof(arguments[2]) * 1e6 + 1;
    struct itimerval timeout = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    prefault_memory(atoll(arguments[3]));
    int counter = atoi(arguments[4]) ? open_instruction_counter() : -1;
    long long start = get_time();
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // The timer and the limit outlive exec.
        signal(SIGALRM, SIG_DFL);
        setitimer(ITIMER_REAL, &timeout, NULL);
        setrlimit(RLIMIT_FSIZE, &MAX_OUTPUT);
        execvp(arguments[5], arguments + 5);
        fprintf(stderr, "error: cannot run %s: %s\n", arguments[5], strerror(errno));
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) return perror("launcher"), 1;
    long long wall = get_time() - start, cpu = to_nanoseconds(usage.ru_utime) + to_nanoseconds(usage.ru_stime);
    FILE *report = fopen(arguments[1], "w");
    if (!report) return perror(arguments[1]), 1;
    fprintf(report, "[%d, %lld, %lld, %lld, %lld]\n", status, wall, cpu, usage.ru_maxrss * 1024LL, read_counter(counter));
    return fclose(report) != 0;
}
