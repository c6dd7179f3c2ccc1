// Checks who owns and shares what: slices, static data, resources, boxed functions, state on several threads and deep values.

#include "host.h"
#include <pthread.h>

#define LONG_TEXT "a string that is too long to be small"
#define PREFIX "------------------------------"
#define LARGE_SIZE 100000
#define NESTING_DEPTH 20000

typedef struct { uint8_t count; Str name; } Arguments;
typedef struct {
    void (*call)(void *ops, Str *result, const Arguments *, void *captures, void *reuse, const void **descriptor);
    void (*on_drop)(void *captures, void *ops);
    void (*on_copy)(void *captures, intptr_t amount);
    size_t capture_size;
    _Alignas(16) char captures[];
} Function;

typedef struct Nested {
    union { struct Nested *box; List list; };
    enum __attribute__((packed)) { BOXED, DIRECT, END, LISTED } tag;
} Nested;

Nested app_relay_nested(Nested);
void *app_init(void), *app_step(void *, Str), *app_relay_model(void *);
Str app_view(void *), app_join(List), app_drop_prefix(Str), app_repeat(uint64_t), app_apply_twice(Function *, Str);
List app_share_bytes(List);
uint64_t app_use_resource(void), app_free_chain(uint64_t);
Function *app_create_greeter(Str);
int64_t app_divide(int64_t, int64_t);
extern const struct { uint16_t *limit; List names; Str title; } app_settings;

static void expect_str(Str text, const char *expected) {
    CHECK(str_equals(text, expected));
    release_str(text);
}

static uint64_t *file;
static List kept_bytes;

uint64_t *host_open(void) {
    file = BOX(uint64_t, false, 21);
    watched_block = file - 1;
    return file;
}

uint64_t host_read(uint64_t *box) {
    CHECK(box == file && watched_block);
    uint64_t value = *box;
    release_shallow(box, 8, false);
    return value;
}

bool host_is_open(void) { return watched_block; }
void host_keep_bytes(List bytes) { kept_bytes = bytes; }
void *host_identity(void *box) { return box; }

static void test_slices(void) {
    List words = LIST(Str, true, create_str(LONG_TEXT), create_str("b"), create_str("c"), create_str(LONG_TEXT));
    ((size_t *)words.elements)[-2] = words.length;
    expect_str(app_join((List){(Str *)words.elements + 1, 2, (size_t)words.elements | 1}), "b+c");
    Str whole = create_str("..xx" LONG_TEXT);
    expect_str(app_drop_prefix((Str){whole.bytes + 2, (size_t)whole.bytes | 1, whole.length - 2}), LONG_TEXT);
}

static void test_large_values(void) {
    char *bytes = memset(allocate(LARGE_SIZE, 1, false), 'x', LARGE_SIZE);
    Str rest = app_drop_prefix((Str){bytes, LARGE_SIZE << 1, LARGE_SIZE});
    CHECK(rest.bytes == bytes + 2 && rest.length == LARGE_SIZE - 2 && *get_refcount(bytes) == 1);
    release_str(rest);

    Str repeated = app_repeat(LARGE_SIZE);
    CHECK(repeated.capacity_word & 1 && repeated.length == 2 * LARGE_SIZE && repeated.bytes[2 * LARGE_SIZE - 1] == 'b');
    release_str(app_drop_prefix(repeated));

    bytes = memset(allocate(LARGE_SIZE, 1, false), 0, LARGE_SIZE);
    List changed = app_share_bytes((List){retain(bytes), LARGE_SIZE, LARGE_SIZE << 1});
    CHECK(bytes[0] == 0 && *(char *)kept_bytes.elements == 1 && *(char *)changed.elements == 2);
    release_shallow(bytes, 1, false);
    release_shallow(get_allocation(kept_bytes.elements, kept_bytes.capacity_word), 1, false);
    release_shallow(get_allocation(changed.elements, changed.capacity_word), 1, false);
}

static void test_static_data(void) {
    // This is in read-only memory.
    static const struct { intptr_t refcount; char bytes[1000]; } text = {0, "xx"};
    Str rest = app_drop_prefix((Str){(char *)text.bytes, 2000, 1000});
    CHECK(rest.bytes == text.bytes + 2);
    release_str(rest);

    CHECK(*app_settings.limit == 500 && *get_refcount(app_settings.limit) == 0 && str_equals(app_settings.title, "short"));
    expect_str(app_join(app_settings.names), "a+bbbbbbbbbbbbbbbbbbbbbbbbbbbbbb");
}

static void test_resources(void) { CHECK(app_use_resource() == 42); }

static void append_suffix(void *ops, Str *result, const Arguments *arguments, void *captures, void *reuse, const void **descriptor) {
    char text[200] = {0};
    CHECK(!reuse && descriptor);
    memcpy(text, get_bytes(&arguments->name), get_length(&arguments->name));
    memset(text + strlen(text), *get_bytes(captures), arguments->count);
    release_str(arguments->name);
    *result = create_str(text);
}

static void drop_suffix(void *captures, void *ops) { release_str(*(Str *)captures); }

static void test_functions(void) {
    Function *own = allocate(sizeof *own + sizeof(Str), 16, false);
    *own = (Function){append_suffix, drop_suffix, NULL, sizeof(Str)};
    *(Str *)own->captures = create_str("!" LONG_TEXT);
    expect_str(app_apply_twice(own, create_str(LONG_TEXT)), LONG_TEXT "!!!");

    Function *greeter = app_create_greeter(create_str(PREFIX));
    Str result;
    const void *descriptor;
    greeter->call(NULL, &result, &(Arguments){2, create_str("ab")}, greeter->captures, NULL, &descriptor);
    expect_str(result, PREFIX " abab");
    expect_str(app_apply_twice(retain(greeter), create_str("c")), PREFIX " " PREFIX " cc");

    Function *copy = memcpy(allocate(sizeof *copy + greeter->capture_size, 16, false), greeter, sizeof *copy + greeter->capture_size);
    copy->on_copy(copy->captures, 1);
    greeter->call(NULL, &result, &(Arguments){1, create_str(LONG_TEXT)}, greeter->captures, greeter, &descriptor);
    expect_str(result, PREFIX " " LONG_TEXT);
    copy->on_drop(copy->captures, NULL);
    release_shallow(copy, 16, false);
}

static void test_state(void) {
    void *model = app_init();
    largest_block_size = 0;
    model = app_step(app_relay_model(app_step(model, create_str("one"))), create_str("two"));
    // The model's table was updated in place, unless the strategy keeps the old model until the end of its scope.
    CHECK(largest_block_size < LARGE_SIZE || getenv("ALLOWS_COPY"));
    void *other = app_step(retain(model), create_str("three"));
    expect_str(app_view(model), PREFIX "two,one");
    expect_str(app_view(other), PREFIX "three,two,one");
}

static void *view_repeatedly(void *model) {
    for (int iteration = 0; iteration < ITERATION_COUNT; iteration++)
        expect_str(app_view(retain(model)), PREFIX LONG_TEXT "," LONG_TEXT);
    CHECK(app_free_chain(ITERATION_COUNT) == ITERATION_COUNT);
    release_str(app_view(model));
    return NULL;
}

static void test_threads(void) {
    void *model = app_step(app_step(app_init(), create_str(LONG_TEXT)), create_str(LONG_TEXT));
    pthread_t thread;
    pthread_create(&thread, NULL, view_repeatedly, retain(model));
    view_repeatedly(model);
    pthread_join(thread, NULL);
}

// Each kind of link is used `NESTING_DEPTH` times in a row, which recursion could not follow on this thread's stack.
static void *relay_deep_value(void *unused) {
    int tags[] = {BOXED, DIRECT, LISTED};
    Nested value = {.tag = END};
    for (int depth = 0; depth < 3 * NESTING_DEPTH; depth++) {
        int tag = tags[depth / NESTING_DEPTH];
        value = tag == LISTED ? (Nested){.list = LIST(Nested, true, value), tag} : (Nested){.box = BOX(Nested, true, value), tag};
    }
    value = app_relay_nested(value);
    for (int depth = 3 * NESTING_DEPTH; depth >= 0; depth--) {
        CHECK(value.tag == (depth == 3 * NESTING_DEPTH ? DIRECT : tags[depth / NESTING_DEPTH]));
        Nested *child = value.tag == LISTED ? value.list.elements : value.box;
        CHECK(*get_refcount(child) == 1);
        value = *child;
        release_shallow(child, 8, true);
    }
    CHECK(value.tag == END);
    return NULL;
}

static void test_deep_values(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 256 << 10));
    CHECK(!pthread_create(&thread, &attributes, relay_deep_value, NULL) && !pthread_join(thread, NULL));
}

int run_host(void) {
    void (*tests[])(void) = {test_slices, test_large_values, test_static_data, test_resources, test_functions, test_state, test_threads, test_deep_values};
    for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
        tests[index]();
        CHECK(live_block_count == 0);
    }
    return app_divide(7, 0);
}
