/* Prints the first probe's result, as a C constant. */
#include <inttypes.h>
#include <stdio.h>

int main(void) { printf("0x%016" PRIx64 "ull\n", probe_0()); }
