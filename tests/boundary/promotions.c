#include "promotions.h"
#include <stdarg.h>
#include <stdio.h>

int8_t *get_format(int32_t index) { return (int8_t *)(index ? "%ld %g\n" : "%d %d %d %g\n"); }

int32_t print_values(int8_t *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vprintf((char *)format, arguments);
    va_end(arguments);
    return length;
}
