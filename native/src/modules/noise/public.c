/* Noise on Curve9767, in curve9767.h. A status is public, so these functions branch on one. */
#include "../../runtime/pass.h"
#include "../curve9767/public/prepared.h"
#include "../curve9767/public/protocols.h"
#include "authentication.h"

typedef struct {
  uint8_t state[STATE_BYTES];
  union {
    curve9767_ecdh_key ephemeral;
    uint8_t window[WINDOW_BYTES]; /* once the handshake is done */
  };
  uint8_t address[8];
  const curve9767_ecdh_key *key;
  const curve9767_prepared_key *prepared;
  int (*trusts)(void *context, const uint8_t public_key[32]);
  void *context;
  size_t options;
} ALIASED session;

_Static_assert(sizeof(session) <= sizeof(curve9767_noise) && sizeof(curve9767_noise) <= 512 &&
                   CURVE9767_NOISE_MAX_MESSAGE_BYTES == MAX_MESSAGE_BYTES,
               "the sizes in curve9767.h");
_Static_assert(sizeof(curve9767_ecdh_key) <= WINDOW_BYTES, "wiping the window wipes the key");

/* A step runs on a copy of the state, which is kept only if all goes well. */
typedef struct {
  uint8_t state[STATE_BYTES], value[32];
} work;

LOCAL bool is_live(const session *s) { return s && lies_at(s->address, s); }
LOCAL bool is_done(const session *s) {
  return is_live(s) && s->state[STATE_REQUEST_OFFSET] == REQUEST_NONE;
}
LOCAL size_t prefix_of(const session *s) {
  return s->options & CURVE9767_NOISE_DATAGRAMS ? NUMBER_PREFIX_BYTES : 0;
}

/* ---- Starting ---- */

/* Gives the name's length, or 0 if the pattern's is too long to be one. */
LOCAL size_t protocol_name(char name[40], const char *pattern) {
  static const char BEFORE[] = "Noise_", AFTER[] = "_9767_ChaChaPoly_SHA256";
  size_t length = sizeof BEFORE - 1;
  copy_bytes(name, BEFORE, length);
  for (; *pattern; name[length++] = *pattern++) {
    if (length + sizeof AFTER > 40) return 0;
  }
  copy_bytes(name + length, AFTER, sizeof AFTER - 1);
  return length + sizeof AFTER - 1;
}

LOCAL curve9767_status check_keys(const curve9767_noise_options *o) {
  if (o->psk && is_blank(o->psk)) return CURVE9767_INVALID_KEY;
  if (o->key && !has_public_key(o->key)) return CURVE9767_INVALID_KEY;
  if (o->prepared_peer && !prepared_is_intact(o->prepared_peer)) return CURVE9767_INVALID_KEY;
  return o->peer ? curve9767_check_public_key(o->peer) : CURVE9767_OK;
}

/* Writes the first state of a handshake to `w`. */
OUTLINE curve9767_status start_state(work *w, const char *pattern, const curve9767_noise_options *o,
                                     uint32_t role) {
  static const uint8_t ABSENT[32] = {0};
  const uint8_t *peer = o->prepared_peer ? o->prepared_peer->public_key : o->peer;
  const uint8_t has = (o->key ? REQUIRES_KEY : 0) | (peer ? REQUIRES_PEER : 0) |
                      (o->trusts ? REQUIRES_TRUST : 0) | (o->psk ? REQUIRES_PSK : 0);
  char name[40];
  uint8_t valid;
  call c = make_single_call(w->state, STATE_BYTES, &valid);
  c.option = role;
  c.inputs[0] = COLUMN(o->key ? o->key->public_key : ABSENT, 0);
  c.inputs[1] = COLUMN(peer ? peer : ABSENT, 0), c.inputs[2] = COLUMN(o->psk ? o->psk : ABSENT, 0);
  c.data[0] = SOURCE(name, protocol_name(name, pattern));
  c.data[1] = SOURCE(o->prologue, o->prologue_length);
  RUN(start, &c);
  return valid && has == w->state[STATE_REQUIREMENTS_OFFSET] ? check_keys(o)
                                                             : CURVE9767_INVALID_ARGUMENT;
}

/* Returns true if the session would overwrite something that it keeps a pointer to. */
LOCAL bool overlaps_options(const session *s, const curve9767_noise_options *o) {
  const size_t size = sizeof(curve9767_noise);
  return (o->key && have_overlap(s, size, o->key, sizeof *o->key)) ||
         (o->prepared_peer &&
          have_overlap(s, size, o->prepared_peer, curve9767_prepared_key_size())) ||
         (o->trusts == curve9767_noise_trusts_only && have_overlap(s, size, o->context, 32));
}

/* The session is written last, as it may overlap the options and what they point to. */
LOCAL curve9767_status start(session *s, const char *pattern, const curve9767_noise_options *given,
                             uint32_t role) {
  curve9767_noise_options o = {0};
  if (given) copy_bytes(&o, given, sizeof o);
  if (overlaps_options(s, &o)) return CURVE9767_INVALID_ARGUMENT;
  work w;
  curve9767_status status = CHECK_CALL(
      s && pattern && is_buffer(o.prologue, o.prologue_length) && !(o.peer && o.prepared_peer) &&
      (o.trusts != curve9767_noise_trusts_only || o.context) &&
      o.flags <= (CURVE9767_NOISE_PAYLOADS | CURVE9767_NOISE_DATAGRAMS));
  if (!status) status = start_state(&w, pattern, &o, role);
  if (s) zero_bytes(s, sizeof(curve9767_noise));
  if (!status) {
    move_secret(s->state, w.state, STATE_BYTES);
    s->key = o.key, s->prepared = o.prepared_peer, s->trusts = o.trusts, s->context = o.context;
    s->options = o.flags;
    note_address(s->address, s);
  }
  wipe(&w, sizeof w);
  return status;
}

curve9767_status curve9767_noise_initiator(curve9767_noise *noise, const char *pattern,
                                           const curve9767_noise_options *options) {
  return start((session *)noise, pattern, options, INITIATOR);
}

curve9767_status curve9767_noise_responder(curve9767_noise *noise, const char *pattern,
                                           const curve9767_noise_options *options) {
  return start((session *)noise, pattern, options, 0);
}

int curve9767_noise_trusts_only(void *key, const uint8_t public_key[32]) {
  return curve9767_compare(key, public_key, 32) == CURVE9767_OK;
}

/* ---- The handshake ---- */

OUTLINE bool advance(work *w, const uint8_t *value, const uint8_t *message, size_t length) {
  uint8_t valid;
  /* The output length is 0 so that the runtime does not clear `w`, which every caller wipes. */
  call c = make_single_call(w->state, 0, &valid);
  c.option = w->state[STATE_REQUEST_OFFSET];
  c.inputs[0] = c.output, c.inputs[1] = COLUMN(value, 0), c.data[0] = SOURCE(message, length);
  RUN(advance, &c);
  return valid;
}

/* Generates the ephemeral key. With a static key or a PSK, the seed includes them and the
 * transcript, so that a predictable `random` does not reveal the key. docs/formats.md defines the
 * seed. */
OUTLINE curve9767_status generate_ephemeral(session *s, const work *w, const uint8_t *random) {
  curve9767_status status = check_random(random);
  if (status) return status;
  if (!(w->state[STATE_REQUIREMENTS_OFFSET] & (REQUIRES_KEY | REQUIRES_PSK))) {
    return curve9767_ecdh_keygen(&s->ephemeral, random, 32);
  }
  /* The state holds the PSK either in its own field or, once mixed, in the chaining key. */
  const uint8_t *const parts[] = {random, w->state + STATE_SENDING_CIPHER_OFFSET /* chaining key */,
                                  w->state + STATE_HASH_OFFSET, w->state + STATE_PSK_OFFSET,
                                  s->key ? s->key->secret : NULL};
  uint8_t seed[sizeof parts / sizeof *parts][32];
  size_t part_count = sizeof parts / sizeof *parts - !s->key;
  for (size_t i = 0; i < part_count; i++) move_secret(seed[i], parts[i], sizeof seed[i]);
  status = curve9767_ecdh_keygen(&s->ephemeral, (const uint8_t *)seed, part_count * sizeof *seed);
  wipe(seed, sizeof seed);
  return status;
}

/* Fulfils each request that precedes the payload. */
INLINE curve9767_status run_to_payload(session *s, work *w, const uint8_t *message, size_t length,
                                       const uint8_t *random) {
  for (uint8_t request; (request = w->state[STATE_REQUEST_OFFSET]) != REQUEST_PAYLOAD;) {
    const uint8_t *peer =
        w->state + (request & PEER_STATIC ? STATE_PEER_STATIC_OFFSET : STATE_PEER_EPHEMERAL_OFFSET);
    curve9767_status status = CURVE9767_OK;
    if (request == REQUEST_EPHEMERAL) {
      status = generate_ephemeral(s, w, random);
    } else if (request & REQUEST_EXCHANGE) {
      const curve9767_ecdh_key *key = request & OWN_STATIC ? s->key : &s->ephemeral;
      status = request & PEER_STATIC && s->prepared
                   ? curve9767_ecdh_prepared(w->value, sizeof w->value, key, s->prepared)
                   : curve9767_ecdh(w->value, sizeof w->value, key, peer);
    } else if (request & REQUEST_KEY_CHECK) {
      status = curve9767_check_public_key(peer);
    }
    if (status) return status;
    const uint8_t *value = request == REQUEST_EPHEMERAL ? s->ephemeral.public_key : w->value;
    if (!advance(w, value, message, length)) return CURVE9767_DECRYPTION_FAILED;
  }
  return CURVE9767_OK;
}

OUTLINE curve9767_status pass_payload(const work *w, uint8_t *output, size_t output_length,
                                      const void *text, size_t length) {
  uint8_t valid;
  call c = make_single_call(output, output_length, &valid);
  c.option = w->state[STATE_FLAGS_OFFSET] & WRITING;
  c.inputs[0] = COLUMN(w->state, 0), c.data[0] = SOURCE(text, length);
  RUN(payload, &c);
  return convert_mask_to_status(valid, CURVE9767_DECRYPTION_FAILED);
}

/* Ends a step. `w` has advanced past its message, unless `status` is a failure. */
OUTLINE void finish(session *s, work *w, curve9767_status status) {
  if (!status) move_secret(s->state, w->state, STATE_BYTES);
  if (!(s->state[STATE_FLAGS_OFFSET] & KEEPS_EPHEMERAL) ||
      s->state[STATE_REQUEST_OFFSET] == REQUEST_EPHEMERAL) {
    wipe(s->window, sizeof s->window);
  }
  wipe(w, sizeof *w);
}

LOCAL bool is_turn_to(const session *s, uint8_t writing) {
  return is_live(s) && !is_done(s) && (s->state[STATE_FLAGS_OFFSET] & WRITING) == writing;
}

/* Sets `*length` to what a step wrote. If it failed, that is nothing, and its room is cleared. */
LOCAL curve9767_status report_length(uint8_t *output, size_t *length, size_t written,
                                     curve9767_status status) {
  if (status) reject_call(output, *length, status);
  *length = status ? 0 : written;
  return status;
}

/* Reports an overlap that cannot work. The buffers are left as they are. */
LOCAL curve9767_status reject_overlap(size_t *length) {
  *length = 0;
  return CURVE9767_INVALID_ARGUMENT;
}

/* The checks of the four functions that take a message. `is_ready` says whether the session's state
 * allows the call. A failure is reported in `output` and `*length`, unless they overlap wrongly. */
LOCAL curve9767_status check_buffers(const session *s, bool is_ready, uint8_t *output,
                                     size_t *length, source input) {
  if (!length || have_overlap(length, sizeof *length, s, sizeof(curve9767_noise))) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  const bool has_output = is_buffer(output, *length);
  const size_t capacity = has_output ? *length : 0;
  if (have_overlap(length, sizeof *length, output, capacity)) return CURVE9767_INVALID_ARGUMENT;
  if (have_overlap(output, capacity, s, sizeof(curve9767_noise))) return reject_overlap(length);
  if (!s || !has_output || !is_buffer(input.bytes, input.length)) {
    return report_length(output, length, 0, CURVE9767_INVALID_ARGUMENT);
  }
  return is_ready ? CURVE9767_OK : report_length(output, length, 0, CURVE9767_INVALID_STATE);
}

/* Returns the address to encrypt `text` from, for a message of `size` bytes that has its ciphertext
 * at `offset`. A text that overlaps the message is moved there, and so is encrypted in place. */
LOCAL const void *align_text(uint8_t *message, size_t size, size_t offset, source text) {
  if (!have_overlap(message, size, text.bytes, text.length)) return text.bytes;
  move_secret(message + offset, text.bytes, text.length);
  return message + offset;
}

/* Returns true if `size` bytes of output would overtake the ciphertext at `offset` of a message. */
LOCAL bool overtakes_ciphertext(const uint8_t *output, size_t size, source message, size_t offset) {
  return overtakes_input(output, size, message.bytes + offset, message.length - offset);
}

LOCAL size_t most_payload(const session *s) {
  return s->options & CURVE9767_NOISE_PAYLOADS ? MAX_MESSAGE_BYTES - s->state[STATE_OVERHEAD_OFFSET]
                                               : 0;
}

/* The offset of the payload in the current message, once the state requests that payload. */
LOCAL size_t get_payload_offset(const work *w) {
  return w->state[STATE_OVERHEAD_OFFSET] - (w->state[STATE_FLAGS_OFFSET] & KEYED ? TAG_BYTES : 0);
}

curve9767_status curve9767_noise_write(curve9767_noise *noise, uint8_t *message, size_t *length,
                                       const void *payload, size_t payload_length,
                                       const uint8_t random[32]) {
  session *s = (session *)noise;
  const source text = SOURCE(payload, payload_length);
  curve9767_status status = check_buffers(s, is_turn_to(s, WRITING), message, length, text);
  if (status) return status;
  if (have_overlap(payload, payload_length, &s->ephemeral, sizeof s->ephemeral)) {
    return reject_overlap(length);
  }
  const size_t size = payload_length + s->state[STATE_OVERHEAD_OFFSET];
  if (payload_length > most_payload(s) || size > *length) {
    return report_length(message, length, 0, CURVE9767_INVALID_ARGUMENT);
  }
  work w;
  move_secret(w.state, s->state, STATE_BYTES);
  status = run_to_payload(s, &w, NULL, 0, random);
  if (!status) {
    payload = align_text(message, size, get_payload_offset(&w), text);
    status = pass_payload(&w, message, size, payload, payload_length);
  }
  if (!status) status = check_arguments(advance(&w, w.value, message, size));
  finish(s, &w, status);
  return report_length(message, length, size, status);
}

/* Meanwhile the session is not live, so a call from within is out of turn. A wipe is noticed. */
LOCAL curve9767_status ask_trusts(session *s, const uint8_t public_key[32]) {
  note_address(s->address, s->address);
  const int verdict = s->trusts(s->context, public_key);
  if (!lies_at(s->address, s->address)) return CURVE9767_INVALID_STATE;
  note_address(s->address, s);
  return verdict == 1 ? CURVE9767_OK : CURVE9767_UNTRUSTED_PEER;
}

/* Advances `w` past the message before it writes the payload, which may overwrite the message. */
OUTLINE curve9767_status read_payload(work *w, uint8_t *payload, size_t size, source message) {
  work before;
  move_secret(before.state, w->state, STATE_BYTES);
  const curve9767_status status =
      advance(w, w->value, message.bytes, message.length)
          ? pass_payload(&before, payload, size, message.bytes, message.length)
          : CURVE9767_DECRYPTION_FAILED;
  wipe(&before, sizeof before);
  return status;
}

curve9767_status curve9767_noise_read(curve9767_noise *noise, uint8_t *payload, size_t *length,
                                      const uint8_t *message, size_t message_length) {
  session *s = (session *)noise;
  const source text = SOURCE(message, message_length);
  size_t no_room = 0;
  if (!length) length = &no_room;
  curve9767_status status = check_buffers(s, is_turn_to(s, 0), payload, length, text);
  if (status) return status;
  const size_t size =
      message_length - s->state[STATE_OVERHEAD_OFFSET]; /* huge, if the message is too short */
  if (size > most_payload(s) || size > *length) {
    return report_length(payload, length, 0, CURVE9767_DECRYPTION_FAILED);
  }
  work w;
  move_secret(w.state, s->state, STATE_BYTES);
  status = run_to_payload(s, &w, message, message_length, NULL);
  if (status == CURVE9767_INVALID_POINT) status = CURVE9767_DECRYPTION_FAILED;
  if (!status && overtakes_ciphertext(payload, size, text, get_payload_offset(&w))) {
    wipe(&w, sizeof w);
    return reject_overlap(length);
  }
  if (!status) status = read_payload(&w, payload, size, text);
  if (!status && w.state[STATE_REQUEST_OFFSET] == REQUEST_TRUST) {
    status = ask_trusts(s, w.state + STATE_PEER_STATIC_OFFSET);
    if (!status) status = check_arguments(advance(&w, w.value, NULL, 0));
  }
  finish(s, &w, status);
  if (status == CURVE9767_UNTRUSTED_PEER || status == CURVE9767_INVALID_STATE) wipe(s, sizeof *s);
  return report_length(payload, length, size, status);
}

int curve9767_noise_done(const curve9767_noise *noise) { return is_done((const session *)noise); }

/* Copies the 32 bytes at `offset` of the state, if `is_ready`. */
LOCAL curve9767_status copy_from_state(uint8_t *output, const session *s, size_t offset,
                                       bool is_ready) {
  if (!s || !output) return reject_call(output, 32, CURVE9767_INVALID_ARGUMENT);
  if (!is_ready) return reject_call(output, 32, CURVE9767_INVALID_STATE);
  move_secret(output, s->state + offset, 32);
  return CURVE9767_OK;
}

curve9767_status curve9767_noise_peer(const curve9767_noise *noise, uint8_t public_key[32]) {
  const session *s = (const session *)noise;
  return copy_from_state(public_key, s, STATE_PEER_STATIC_OFFSET,
                         is_live(s) && is_peer_proved(s->state));
}

curve9767_status curve9767_noise_hash(const curve9767_noise *noise, uint8_t hash[32]) {
  const session *s = (const session *)noise;
  return copy_from_state(hash, s, STATE_HASH_OFFSET, is_done(s));
}

/* ---- The transport ---- */

LOCAL call transport_call(session *s, size_t cipher_offset, uint8_t *output, size_t output_length,
                          uint8_t *valid, source text) {
  call c = make_single_call(output, output_length, valid);
  c.option = (uint32_t)prefix_of(s);
  c.inputs[0] = COLUMN(s->state + cipher_offset, 0), c.data[0] = text;
  return c;
}

curve9767_status curve9767_noise_encrypt(curve9767_noise *noise, uint8_t *message, size_t *length,
                                         const void *plaintext, size_t plaintext_length) {
  session *s = (session *)noise;
  const source text = SOURCE(plaintext, plaintext_length);
  const curve9767_status status = check_buffers(s, is_done(s), message, length, text);
  if (status) return status;
  const size_t size = prefix_of(s) + plaintext_length + TAG_BYTES;
  if (plaintext_length > MAX_MESSAGE_BYTES - TAG_BYTES || size > *length) {
    return report_length(message, length, 0, CURVE9767_INVALID_ARGUMENT);
  }
  plaintext = align_text(message, size, prefix_of(s), text);
  uint8_t valid;
  call c = transport_call(s, STATE_SENDING_CIPHER_OFFSET, message, size, &valid,
                          SOURCE(plaintext, plaintext_length));
  RUN(encrypt, &c);
  return report_length(message, length, size,
                       convert_mask_to_status(valid, CURVE9767_INVALID_STATE));
}

curve9767_status curve9767_noise_decrypt(curve9767_noise *noise, uint8_t *plaintext, size_t *length,
                                         const uint8_t *message, size_t message_length) {
  session *s = (session *)noise;
  const source text = SOURCE(message, message_length);
  size_t no_room = 0;
  if (!length) length = &no_room;
  const curve9767_status status = check_buffers(s, is_done(s), plaintext, length, text);
  if (status) return status;
  const size_t overhead = prefix_of(s) + TAG_BYTES, size = message_length - overhead;
  uint8_t valid = message_length >= overhead && size <= *length;
  if (valid) {
    if (overtakes_ciphertext(plaintext, size, text, prefix_of(s))) return reject_overlap(length);
    call c = transport_call(s, STATE_RECEIVING_CIPHER_OFFSET, plaintext, size, &valid, text);
    if (prefix_of(s)) {
      c.ARG(decryptDatagram, window) = COLUMN(s->window, 0);
      c.ARG(decryptDatagram, number) = COLUMN(message, 0);
      RUN(decryptDatagram, &c);
    } else {
      RUN(decrypt, &c);
    }
  }
  return report_length(plaintext, length, size,
                       convert_mask_to_status(valid, CURVE9767_DECRYPTION_FAILED));
}
