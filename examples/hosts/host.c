/* A C host for Stock.roc, with an allocator that counts and a handler that survives a crash.
 *
 *   terrace build examples/hosts/Stock.roc --emit staticlib -o libstock.a --header stock.h
 *   cc examples/hosts/host.c -I. libstock.a -lm -o host
 */

#include "stock.h"
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long live_blocks;
static jmp_buf after_crash;

static void *allocate(size_t size) { return live_blocks++, malloc(size); }
static void deallocate(void *block) { live_blocks--, free(block); }

static void crashed(const char *message, size_t len) {
    printf("crashed: %.*s\n", (int)len, message);
    longjmp(after_crash, 1);
}

static stock_Item item(const char *name, uint32_t count) {
    return (stock_Item){.name = terrace_str_of(name, strlen(name)), .count = count};
}

static stock_box_Stock deliver(stock_box_Stock stock, uint32_t pears) {
    stock_Item items[] = {item("pears", pears), item("jars of Seville orange marmalade", 2)};
    return stock_deliver(stock, stock_list_Item_of(items, 2));
}

static stock_box_Stock sell(stock_box_Stock stock, const char *name, uint32_t count, int cents) {
    terrace_dec price = {(terrace_i128)cents * 10000000000000000};
    /* The call consumes a stock even if it fails, so it gets a share of ours. */
    stock_sell_result sold = stock_sell(stock_box_Stock_share(&stock), item(name, count), price);
    if (sold.tag == stock_sell_result_Ok) {
        stock_box_Stock_release(stock);
        return sold.as.Ok;
    }
    if (sold.as.Err.tag == stock_sell_result_Err_payload_Only) printf("only %u %s\n", sold.as.Err.as.Only, name);
    else printf("no %s\n", name);
    return stock;
}

int main(void) {
    terrace_set_host(&(terrace_host){.allocate = allocate, .reallocate = realloc, .deallocate = deallocate, .crash = crashed});

    stock_box_Stock stock = deliver(stock_empty(), 10);
    stock = sell(stock, "pears", 3, 45);
    stock = sell(stock, "pears", 30, 45);
    stock = sell(stock, "plums", 1, 20);
    terrace_str report = stock_report(stock);
    printf("%.*s\n", (int)terrace_str_len(&report), terrace_str_bytes(&report));
    terrace_str_release(report);
    stock_close();
    printf("%ld blocks are live\n", live_blocks);

    if (!setjmp(after_crash)) deliver(deliver(stock_empty(), UINT32_MAX), 1);
}
