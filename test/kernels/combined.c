/* How many items verifyMany leaves to be checked one by one, with and without room. Its verdicts
 * would be right even if no sum ever vanished, so only this shows that the sums work. */
#include "../support/native/agreement.h"

enum { COUNT = 1000 };

static sample given, s;
static handler *verify;
static size_t checked;

static uint32_t counting(const call *c) { return checked++, verify(c); }

/* Spoils the digest or the challenge of one item in every `period`. */
static size_t left_over(const backend *b, size_t period, bool has_room) {
  const operation single = (operation)(operation_named("verify") - DETAILS);
  unit_row rows[tested->entry->operation_count];
  memcpy(rows, b->single->rows, sizeof rows);
  verify = rows[single].handle, rows[single].handle = counting;
  backend watched = *b;
  watched.single = &(unit){1, rows}, watched.lanes = NULL;
  sample_copy(&s, &given);
  for (size_t i = period - 1; i < COUNT; i += period) *input_of(&s, i, 2) ^= 1;
  checked = 0;
  (has_room ? sample_run : run_tightly)(&s, &watched);
  for (size_t i = 0; i < COUNT; i++) EXPECT(*valid_of(&s, i) == ((i + 1) % period != 0));
  return checked;
}

MAIN {
  FOR_MODULES if (!strcmp(tested->entry->name, MODULE_NAME)) break;
  const details *together = operation_named("verifyMany");
  sample_make(&given, (operation)(together - DETAILS), together->options[0], COUNT);
  FOR_RUNNABLE_BACKENDS(b) {
    for (int has_room = 0; has_room < 2; has_room++) {
      EXPECT(left_over(b, 2 * COUNT, has_room) == 0);
      EXPECT(left_over(b, 777, has_room) <= 64);
    }
    EXPECT(left_over(b, 1, true) == COUNT);
    puts(b->name);
  }
  return 0;
}
