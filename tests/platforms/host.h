// What the test hosts share: Roc's heap values as its ABI describes them, and an allocator that checks each block.
// With FREESTANDING, it needs no C library.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WORD sizeof(void *)
#define STRINGIFY(text) #text
#define STRINGIFY_VALUE(text) STRINGIFY(text)
#define CHECK(condition) ((condition) ? (void)0 : fail("line " STRINGIFY_VALUE(__LINE__) ": " #condition))

typedef struct { char *bytes; size_t capacity_word, length; } Str;
typedef struct { void *elements; size_t length, capacity_word; } List;

#ifdef FREESTANDING
void *memcpy(void *to, const void *from, size_t size) {
    while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
    return to;
}
void *memmove(void *to, const void *from, size_t size) {
    if (to > from) return memcpy(to, from, size);
    for (size_t index = 0; index < size; index++) ((volatile char *)to)[index] = ((const char *)from)[index];
    return to;
}
void *memset(void *to, int byte, size_t size) {
    while (size--) ((volatile char *)to)[size] = byte;
    return to;
}
int memcmp(const void *left, const void *right, size_t size) {
    for (const volatile uint8_t *a = left, *b = right; size--; a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}
size_t strlen(const char *text) {
    const volatile char *end = text;
    while (*end) end++;
    return end - text;
}
static void *aligned_alloc(size_t alignment, size_t size) {
    static _Alignas(16) char heap[16 << 20];
    static size_t used_bytes;
    return heap + (used_bytes += size) - size;
}
static void free(void *block) {}
#ifdef __wasm__
__attribute__((import_name("write"))) long write(int descriptor, const void *bytes, size_t size);
__attribute__((import_name("exit"))) void _exit(int status);
#else
static long write(int descriptor, const void *bytes, size_t size) {
    long result;
    __asm__ volatile("syscall" : "=a"(result) : "a"(1), "D"(descriptor), "S"(bytes), "d"(size) : "rcx", "r11", "memory");
    return result;
}
static void _exit(int status) { __asm__ volatile("syscall" : : "a"(60), "D"(status)); }
#endif
int run_host(void);
#ifdef __wasm__
void _start(void) { _exit(run_host()); }
#else
// Nothing else applies the relocations of a static, position-independent executable.
__attribute__((force_align_arg_pointer)) void _start(void) {
    enum { DT_RELA = 7, DT_RELASZ = 8 };
    extern __attribute__((visibility("hidden"))) char __ehdr_start[];
    extern __attribute__((visibility("hidden"))) uint64_t _DYNAMIC[][2];
    uint64_t start = 0, size = 0;
    for (uint64_t (*entry)[2] = _DYNAMIC; (*entry)[0]; entry++) {
        if ((*entry)[0] == DT_RELA) start = (*entry)[1];
        if ((*entry)[0] == DT_RELASZ) size = (*entry)[1];
    }
    for (uint64_t *relocation = (void *)(__ehdr_start + start); size; relocation += 3, size -= 24)
        *(char **)(__ehdr_start + relocation[0]) = __ehdr_start + relocation[2];
    _exit(run_host());
}
#endif
#else
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int run_host(void);
int main(void) { return run_host(); }
#endif

static void print_line(const char *prefix, const void *bytes, size_t length) {
    (void)!(write(1, prefix, strlen(prefix)) + write(1, bytes, length) + write(1, "\n", 1));
}

static void fail(const char *message) {
    print_line("host check failed: ", message, strlen(message));
    _exit(2);
}

// The allocator.

typedef struct { uint64_t size, alignment; } BlockHeader;

static _Atomic long live_block_count, largest_block_size;
// A block whose release the host observes, as it would that of a file.
static void *watched_block;

void *roc_alloc(size_t size, size_t alignment) {
    CHECK(alignment >= WORD && alignment <= 16);
    BlockHeader *header = aligned_alloc(16, (sizeof *header + size + 15) & ~15);
    *header = (BlockHeader){size, alignment};
    live_block_count++;
    if (size > largest_block_size) largest_block_size = size;
    return memset(header + 1, 0xAA, size);
}

void roc_dealloc(void *block, size_t alignment) {
    BlockHeader *header = (BlockHeader *)block - 1;
    CHECK(header->alignment == alignment);
    if (block == watched_block) watched_block = NULL;
    live_block_count--;
    memset(header, 0xDD, sizeof *header + header->size);
    free(header);
}

void *roc_realloc(void *block, size_t size, size_t alignment) {
    size_t old_size = ((BlockHeader *)block - 1)->size;
    void *moved = memcpy(roc_alloc(size, alignment), block, old_size < size ? old_size : size);
    roc_dealloc(block, alignment);
    return moved;
}

void roc_dbg(const uint8_t *bytes, size_t length) { print_line("dbg: ", bytes, length); }
void roc_expect_failed(const uint8_t *bytes, size_t length) { print_line("expect: ", bytes, length); }
void roc_crashed(const uint8_t *bytes, size_t length) {
    print_line("crashed: ", bytes, length);
    _exit(3);
}

// Heap values.

static size_t max(size_t a, size_t b) { return a > b ? a : b; }
static _Atomic intptr_t *get_refcount(void *data) { return (_Atomic intptr_t *)data - 1; }

static void *allocate(size_t size, size_t alignment, bool has_refcounted_elements) {
    size_t header_size = max(has_refcounted_elements ? 2 * WORD : WORD, alignment);
    char *data = (char *)roc_alloc(header_size + size, max(WORD, alignment)) + header_size;
    *get_refcount(data) = 1;
    return data;
}

static void *retain(void *data) {
    if (*get_refcount(data) != 0) ++*get_refcount(data);
    return data;
}

// Returns whether the reference was the last.
static bool decrement(void *data) { return data && *get_refcount(data) != 0 && --*get_refcount(data) == 0; }

static void release_shallow(void *data, size_t alignment, bool has_refcounted_elements) {
    size_t header_size = max(has_refcounted_elements ? 2 * WORD : WORD, alignment);
    if (decrement(data)) roc_dealloc((char *)data - header_size, max(WORD, alignment));
}

static void *get_allocation(void *first, size_t capacity_word) {
    return capacity_word & 1 ? (void *)(capacity_word - 1) : first;
}

static bool is_small(const Str *text) { return (intptr_t)text->length < 0; }
static const char *get_bytes(const Str *text) { return is_small(text) ? (const char *)text : text->bytes; }
static size_t get_length(const Str *text) {
    return is_small(text) ? ((const uint8_t *)text)[sizeof *text - 1] & 0x7F : text->length;
}

static Str create_str(const char *bytes) {
    Str text = {0};
    size_t length = strlen(bytes);
    if (length >= sizeof text) return (Str){memcpy(allocate(length, 1, false), bytes, length), length << 1, length};
    memcpy(&text, bytes, length);
    ((uint8_t *)&text)[sizeof text - 1] = 0x80 | length;
    return text;
}

static bool str_equals(Str text, const char *expected) {
    return get_length(&text) == strlen(expected) && !memcmp(get_bytes(&text), expected, strlen(expected));
}

static void release_str(Str text) {
    if (!is_small(&text)) release_shallow(get_allocation(text.bytes, text.capacity_word), 1, false);
}

static void print_str(const char *prefix, Str text) {
    print_line(prefix, get_bytes(&text), get_length(&text));
    release_str(text);
}

#define LIST(Element, is_refcounted, ...) ({ \
    Element elements[] = {__VA_ARGS__}; \
    size_t length = sizeof elements / sizeof *elements; \
    void *data = memcpy(allocate(sizeof elements, _Alignof(Element), is_refcounted), elements, sizeof elements); \
    (List){data, length, length << 1}; \
})
#define BOX(Payload, is_refcounted, ...) ((Payload *)LIST(Payload, is_refcounted, __VA_ARGS__).elements)
