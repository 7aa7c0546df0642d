/* Prints the combs of the base point, built by the library's own code, as rows of a C array. */
#include <stdio.h>

#define WAYS 1
#include "../src/field/gf9767/kernel_scalar.h"

#include "../src/group/curve9767/comb.h"

static void print_row(const coefficients *row) {
  for (int i = 0; i < DEGREE; i++) printf(i ? ",%d" : "{{%d", row->c[i]);
  puts("}},");
}

int main(void) {
  static comb_table table;
  affine base;
  affine_base(&base);
  comb_build(&table, &base);
  for (int comb = 0; comb < COMBS; comb++) {
    for (int i = 0; i < COMB_ENTRIES; i++) {
      print_row(&table.entry[comb][i].u), print_row(&table.entry[comb][i].y);
    }
  }
}
