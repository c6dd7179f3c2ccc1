#include "handlers.h"
#include <stdio.h>
#include <stdlib.h>

static int live;

static void *allocate(size_t size) { return live++, malloc(size); }
static void deallocate(void *block) { live--, free(block); }
static void on_dbg(const char *text, size_t len) { printf("dbg: %.*s\n", (int)len, text); }
static void on_write(const char *text, size_t len) { printf("write: %.*s\n", (int)len, text); }
static void on_expect(const char *text, size_t len) { puts(text && len ? "expect failed" : "no message"); }
static void on_crash(const char *text, size_t len) { printf("crash: %.*s\n", (int)len, text), exit(0); }

int main(void) {
    terrace_set_host(&(terrace_host){allocate, realloc, deallocate, on_crash, on_dbg, on_expect, on_write});
    int count = handlers_count();
    printf("%d %d\n", count, (int)handlers_apply_all(1));
    handlers_complain(7);

    handlers_list_rows_result_item rows = handlers_rows();
    handlers_rows_result_item row = handlers_list_rows_result_item_get(&rows, 0);
    printf("%d %.*s %g\n", row.number, (int)terrace_str_len(&row.text), terrace_str_bytes(&row.text), row.ratio);
    handlers_rows_result_item_release(row);
    handlers_list_rows_result_item_release(rows);
    handlers_close();
    printf("closed with %d live\n", live);

    printf("%d\n", (int)handlers_count());
    rows = handlers_rows();
    handlers_rows_result_item_release(handlers_list_rows_result_item_get(&rows, 1));
    handlers_list_rows_result_item_get(&rows, 2);
    return 1;
}
