#include "generator.h"
#include "counter.h"

curve9767_status start_generator(curve9767_rng *rng) {
  const flash_counter *counter = &board_storage()->boot_count;
  const uint32_t boot_count = read_counter(counter) + 1;
  /* The count is in flash before the first output, so no later boot can repeat that output. */
  if (!boot_count || !raise_counter(counter, boot_count)) return CURVE9767_INVALID_STATE;
  uint8_t entropy[32];
  board_read_entropy(entropy, sizeof entropy);
  const curve9767_status status = curve9767_rng_init(rng, board_provisioning()->generator_secret,
                                                     boot_count, entropy, sizeof entropy);
  curve9767_wipe(entropy, sizeof entropy);
  return status;
}
