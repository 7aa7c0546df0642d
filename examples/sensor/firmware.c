/* A thermometer that only sends. It seals each reading to its server, and needs no answer. */
#include "../device/firmware/board.h"
#include "../device/firmware/generator.h"
#include "recipient.h"

/* As it is sealed, by a little-endian core. A real device keeps its count across resets. */
typedef struct {
  uint32_t number;
  int32_t millidegrees;
} reading;

int main(void) {
  /* Tables that were made at the factory could lie in flash instead. */
  server_tables server;
  const provisioning *own = board_provisioning();
  /* Anybody can seal to the server. The PSK shows that it was this device. */
  const curve9767_seal_options options = {.info = "example reading v1",
                                          .info_length = 18,
                                          .psk = own->secret,
                                          .psk_length = sizeof own->secret,
                                          .psk_id = "sensor",
                                          .psk_id_length = 6};
  board_start();
  curve9767_rng rng;
  curve9767_status status = start_generator(&rng);
  if (!status) status = prepare_server(&server);
  for (reading r = {0}; !status && r.number < UINT32_MAX; r.number++) {
    uint8_t random[32], sealed[sizeof r + SEAL_OVERHEAD];
    r.millidegrees = board_millidegrees();
    status = curve9767_rng_generate(&rng, random, sizeof random);
    if (!status) status = seal_to_server(sealed, &r, sizeof r, &server, &options, random);
    curve9767_wipe(random, sizeof random);
    if (!status) board_send(sealed, sizeof sealed);
  }
  curve9767_wipe(&rng, sizeof rng);
  board_log(curve9767_status_to_string(status));
  return 1;
}
