// A stand-in for NVIDIA's driver on x86-64. It is linked with a program's kernels, compiled for the processor, and
// runs their threads one after another.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define REGISTER(name) static unsigned name; unsigned read_##name(void) { return name; }
REGISTER(tid_x) REGISTER(tid_y) REGISTER(ntid_x) REGISTER(ntid_y) REGISTER(ctaid_x) REGISTER(ctaid_y) REGISTER(nctaid_y)

// MOCK_FAILS names a function that returns an error.
#define STATUS (getenv("MOCK_FAILS") && !strcmp(getenv("MOCK_FAILS"), __func__) ? 999 : 0)

int cuInit(unsigned flags) { return STATUS; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return STATUS; }
int cuDevicePrimaryCtxRetain(void **context, int device) { return STATUS; }
int cuCtxSetCurrent(void *context) { return STATUS; }
int cuMemFree_v2(void *address) { free(address); return STATUS; }
int cuModuleLoadData(const char **module, const char *ptx) { *module = ptx; return STATUS; }

int cuMemAlloc_v2(void **address, size_t size) {
    return STATUS ?: !memset(*address = malloc(size), 0xA5, size);
}

// A fault inside the real driver could not be resolved, so here it ends the process.
int cuMemcpy(void *target, void *source, size_t size) {
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    memcpy(target, source, size);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    return STATUS;
}

int cuModuleGetFunction(void **function, const char *module, const char *name) {
    *function = dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
    return STATUS ?: !*function || !strstr(module, name);
}

// Each of at most 64 parameters is a 64-bit word. Six go in registers, and a struct puts the others where a kernel expects them.
struct stack_words { uint64_t words[58]; };
typedef void kernel(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, struct stack_words);

int cuLaunchKernel(kernel *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,
                   unsigned block_z, unsigned shared_bytes, void *stream, uint64_t **params, void **extra) {
    if (STATUS) return STATUS;
    uint64_t first[6] = {0};
    static struct stack_words rest;
    for (int index = 0; index < 64 && params[index]; index++) *(index < 6 ? &first[index] : &rest.words[index - 6]) = *params[index];
    ntid_x = block_x, ntid_y = block_y, nctaid_y = grid_y;
    for (ctaid_y = 0; ctaid_y < grid_y; ctaid_y++)
        for (ctaid_x = 0; ctaid_x < grid_x; ctaid_x++)
            for (tid_y = 0; tid_y < block_y; tid_y++)
                for (tid_x = 0; tid_x < block_x; tid_x++) function(first[0], first[1], first[2], first[3], first[4], first[5], rest);
    return 0;
}
