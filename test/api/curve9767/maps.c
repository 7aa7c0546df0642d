/* The two halves of hash-to-curve, which no call exposes. Reads 48 bytes in hex and prints their
 * field element, or 32 and prints that element's point, for each word of INPUTS. */
#include "../../../native/src/modules/curve9767/units/portable.c"
#include "../../support/native/program.h"

MAIN {
  uint8_t in[FE_MAP_BYTES], out[32];
  for (const char *line = getenv("INPUTS"); *line; line++) {
    size_t length = 0;
    for (; *line != ' '; line += 2) EXPECT(sscanf(line, "%2hhx", &in[length++]) == 1);
    fe element;
    affine point;
    if (length == FE_MAP_BYTES) {
      fe_map(&element, SAME(in)), fe_encode(SAME(out), &element, OUT_OF_FIELD(1));
    } else {
      EXPECT(fe_decode(&element, SAME(in), INTO_FIELD(1)));
      icart_maps(&point, &element, 1), affine_encode(SAME(out), &point);
    }
    for (size_t i = 0; i < sizeof out; i++) printf("%02x", out[i]);
    puts("");
  }
  return 0;
}
