/* The weights of one equation follow from every byte of every item, well formed or not. */
#include "../../native/src/modules/curve9767/units/portable.c"
#include "../support/native/program.h"

enum { SHA3_256 = 8, ITEM = 64 + 32 + 32 };

/* The first weight that is drawn for two items. */
static scalar first_weight(uint8_t items[2][ITEM]) {
  static _Alignas(8) uint8_t room[LEAST_SUM_ROOM];
  claim_terms terms[2];
  claim_notes notes[2];
  scalar e[2];
  uint8_t valid[2];
  const call c = {.count = 2,
                  .option = SHA3_256,
                  .inputs = {{items[0], ITEM}, {items[0] + 64, ITEM}, {items[0] + 96, ITEM}},
                  .valid = {valid, 1}};
  load_claims_vartime(&(inquiry){terms, notes, e, c.valid, {room, sizeof room}, 0, false, 0}, &c);
  EXPECT(valid[1] & 1);
  return terms[!(valid[0] & 1)].commitment.k;
}

MAIN {
  /* R is the base point, Q is its opposite, and d is 0. */
  uint8_t items[2][ITEM] = {{[64 + LAST_BYTE] = SIGN_BIT}, {[64 + LAST_BYTE] = SIGN_BIT}};
  const scalar usual = first_weight(items);
  for (size_t at = 0; at < ITEM; at++) {
    items[0][at] ^= 0x80; /* at the end of R, d or Q, this is not well formed */
    const scalar other = first_weight(items);
    if (!memcmp(&usual, &other, sizeof usual)) FAIL("byte %zu changes no weight", at);
    items[0][at] ^= 0x80;
  }
  puts("bound");
  return 0;
}
