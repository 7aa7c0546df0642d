/* Names the best back end, then runs the calls that remote.ts sends. */
#include "../../../native/src/modules/curve9767/generated/curve9767.h"
#include "../../support/native/program.h"

MAIN {
  static _Alignas(64) uint8_t exchange[CALL_BUFFER_BYTES];
  const backend *b = c9767_find_best_backend(&MODULE, c9767_get_cpu_features());
  printf("%-16s", b->name);
  for (uint32_t lengths[EXTERNAL_BUFFER_COUNT];
       !fflush(stdout) && fread(lengths, sizeof lengths, 1, stdin);) {
    span external[EXTERNAL_BUFFER_COUNT];
    EXPECT(fread(exchange, sizeof exchange, 1, stdin));
    for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) {
      external[i] = (span){malloc(lengths[i]), lengths[i]};
      EXPECT(fread(external[i].bytes, 1, lengths[i], stdin) == lengths[i]);
    }
    EXPECT(c9767_run_call_buffer(b, exchange, sizeof exchange, external));
    fwrite(exchange, sizeof exchange, 1, stdout);
    fwrite(external[EXTERNAL_OUTPUT].bytes, 1, lengths[EXTERNAL_OUTPUT], stdout);
    for (int i = 0; i < EXTERNAL_BUFFER_COUNT; i++) free(external[i].bytes);
  }
  return 0;
}
