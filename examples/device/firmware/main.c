/* A thermometer that opens a Noise session with its gateway, then sends it readings until one side
 * refuses a message. docs/embedded.md defines them. */
#include "board.h"
#include "generator.h"

/* NULL for success, or else why the device gave up. */
typedef const char *refusal;

enum { MOST_FRAME = CURVE9767_NOISE_HANDSHAKE_OVERHEAD };

/* Each message follows its length, as the gateway's `accept` has it. */
static void send_frame(const uint8_t *message, size_t length) {
  board_send((uint8_t[]){(uint8_t)(length >> 8), (uint8_t)length}, 2);
  board_send(message, length);
}

/* Gives the length, or 0 for a message that is too long to be one of ours. */
static size_t receive_frame(uint8_t message[MOST_FRAME]) {
  uint8_t prefix[2];
  board_receive(prefix, sizeof prefix);
  const size_t length = (size_t)prefix[0] << 8 | prefix[1];
  if (length > MOST_FRAME) return 0;
  board_receive(message, length);
  return length;
}

static refusal handshake(curve9767_noise *session, const curve9767_ecdh_key *key) {
  const curve9767_noise_options options = {.key = key,
                                           .peer = board_provisioning()->gateway,
                                           .prologue = "example device v1",
                                           .prologue_length = 17};
  uint8_t random[32], message[MOST_FRAME];
  size_t length = sizeof message;
  if (curve9767_noise_initiator(session, "IK", &options)) return "the gateway's key is invalid";
  curve9767_rng rng;
  curve9767_status status = start_generator(&rng);
  if (!status) status = curve9767_rng_generate(&rng, random, sizeof random);
  if (!status) status = curve9767_noise_write(session, message, &length, NULL, 0, random);
  curve9767_wipe(random, sizeof random);
  curve9767_wipe(&rng, sizeof rng);
  if (status) return curve9767_status_to_string(status);
  send_frame(message, length);
  length = receive_frame(message);
  return curve9767_noise_read(session, NULL, NULL, message, length)
             ? "the reply is not the gateway's"
             : NULL;
}

static refusal send_readings(curve9767_noise *session) {
  for (;;) {
    const int32_t millidegrees = board_millidegrees(); /* as it is sent, by a little-endian core */
    uint8_t message[MOST_FRAME], receipt;
    size_t length = sizeof message, room = sizeof receipt;
    if (curve9767_noise_encrypt(session, message, &length, &millidegrees, sizeof millidegrees)) {
      return "the session has used all its numbers";
    }
    send_frame(message, length);
    length = receive_frame(message);
    if (curve9767_noise_decrypt(session, &receipt, &room, message, length)) {
      return "the receipt is not for this reading";
    }
    if (!room) return "the gateway has ended the session";
  }
}

int main(void) {
  static const size_t SEED_BYTES = sizeof board_provisioning()->secret;
  curve9767_ecdh_key key;
  curve9767_noise session;
  refusal why = NULL;
  board_start();
  if (curve9767_ecdh_keygen(&key, board_provisioning()->secret, SEED_BYTES))
    why = "the seed is blank";
  if (!why) why = handshake(&session, &key);
  curve9767_wipe(&key, sizeof key);
  if (!why) why = send_readings(&session);
  curve9767_wipe(&session, sizeof session);
  board_log(why);
  return 1;
}
