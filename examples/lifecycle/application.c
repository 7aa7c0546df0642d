/* A thermometer that seals each reading to its server. build.ts defines APPLICATION_VERSION. */
#include "../device/firmware/counter.h"
#include "../device/firmware/generator.h"

/* As it is sealed, by a little-endian core. The first two fields never repeat together, so a server
 * can reject a replay. */
typedef struct {
  uint32_t boot_count, index, version;
  int32_t millidegrees;
} reading;

int main(void) {
  const provisioning *keys = board_provisioning();
  const curve9767_seal_options options = {.info = "example reading v2",
                                          .info_length = 18,
                                          .psk = keys->secret,
                                          .psk_length = sizeof keys->secret,
                                          .psk_id = "sensor",
                                          .psk_id_length = 6};
  curve9767_rng rng;
  curve9767_status status = start_generator(&rng);
  reading next = {.boot_count = read_counter(&board_storage()->boot_count),
                  .version = APPLICATION_VERSION};
  for (; !status && next.index < UINT32_MAX; next.index++) {
    uint8_t random[32];
    uint8_t sealed[sizeof next + CURVE9767_SEAL_OVERHEAD];
    next.millidegrees = board_millidegrees();
    status = curve9767_rng_generate(&rng, random, sizeof random);
    if (!status)
      status = curve9767_seal(sealed, &next, sizeof next, keys->gateway, &options, random);
    curve9767_wipe(random, sizeof random);
    if (!status) board_send(sealed, sizeof sealed);
  }
  curve9767_wipe(&rng, sizeof rng);
  board_log(curve9767_status_to_string(status));
  return 1;
}
