/* The smallest application: it seals a reading to a server with a PSK, and returns the status. */
#include <curve9767.h>

enum { READING_BYTES = 32 };

/* programs.ts writes the keys into the linked program, and the inputs into RAM. */
static const uint8_t server_key[CURVE9767_PUBLIC_KEY_BYTES] = {1}, psk[32] = {1};
static uint8_t random_bytes[32], message[READING_BYTES + CURVE9767_SEAL_OVERHEAD];

int main(void) {
  static const curve9767_seal_options OPTIONS = {
      .psk = psk, .psk_length = sizeof psk, .psk_id = "sensor", .psk_id_length = 6};
  return (int)curve9767_seal(message, message, READING_BYTES, server_key, &OPTIONS, random_bytes);
}
