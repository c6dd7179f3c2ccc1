
/* What the generated host of c_interface.rs is written with. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int wrong, live;

#define SET(place, value) place = value
#define CHECK(place, value) ((place) == (value) || (wrong++, printf("%s in %s\n", #place, __func__)))
#define SET_STR(place, text) place = terrace_str_of(text, strlen(text))
#define CHECK_STR(place, text) \
    (CHECK(terrace_str_len(&place), strlen(text)), CHECK(memcmp(terrace_str_bytes(&place), text, strlen(text)), 0))
#define SET_LIST(place, last) place = relay_list_i32_of((int32_t[]){1, last}, 2)
#define CHECK_LIST(place, last) (CHECK(place.len, 2), CHECK(place.items[1], last), CHECK(relay_list_i32_get(&place, 0), 1))
#pragma GCC diagnostic ignored "-Wunused-value"

static void *allocate(size_t size) { return live++, malloc(size); }
static void deallocate(void *block) { live--, free(block); }
static void calls(void);

int main(void) {
    terrace_set_host(&(terrace_host){.allocate = allocate, .reallocate = realloc, .deallocate = deallocate});
    calls();
    printf("%d wrong, %d leaked\n", wrong, live);
}
