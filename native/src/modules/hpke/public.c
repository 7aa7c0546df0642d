/* HPKE on Curve9767, in curve9767.h. A status is public, so these functions branch on one. */
#include "../../runtime/public.h"
#include "../curve9767/public/protocols.h"
#include "generated/hpke.h"
#include "kem.h"

enum { KEM = 0x9767, ENC_BYTES = 32 };

_Static_assert(CURVE9767_SEAL_OVERHEAD == ENC_BYTES + TAG_BYTES &&
                   CURVE9767_TAG_BYTES == TAG_BYTES &&
                   CURVE9767_MAX_EXPORT_BYTES == MAX_EXPORT_BYTES,
               "the sizes in manifest.ts");

/* A sender or a recipient. The address that it notes is offset by its role. */
enum { SENDER, RECIPIENT };
typedef struct {
  uint8_t context[CONTEXT_BYTES], address[8];
} party;

_Static_assert(sizeof(party) == sizeof(curve9767_sender) &&
                   sizeof(party) == sizeof(curve9767_recipient) && sizeof(void *) <= 8,
               "the size in curve9767.h");

/* All that setting up a context holds, to be wiped at once. */
typedef struct {
  const curve9767_seal_options *options;
  const curve_kem *kem;
  curve_exchange exchange;
  uint8_t context[CONTEXT_BYTES], schedule[SCHEDULE_BYTES];
} work;

LOCAL curve9767_status begin(work *w, const curve9767_seal_options *options, const curve_kem *kem) {
  static const curve9767_seal_options NONE = {0};
  const curve9767_seal_options *o = w->options = options ? options : &NONE;
  w->kem = kem;
  const curve9767_status status =
      CHECK_CALL(is_buffer(o->info, o->info_length) && is_buffer(o->aad, o->aad_length) &&
                 is_buffer(o->psk, o->psk_length) && is_buffer(o->psk_id, o->psk_id_length));
  if (status) return status;
  uint8_t valid, result;
  call c = make_single_call(&result, sizeof result, &valid);
  c.ARG(checkPsk, flags) = (o->psk ? HAS_PSK : 0) | (o->psk_id_length ? HAS_PSK_ID : 0);
  c.ARG(checkPsk, psk) = SOURCE(o->psk, o->psk_length);
  c.ARG(checkPsk, pskId) = SOURCE(o->psk_id, o->psk_id_length);
  RUN(checkPsk, &c);
  if (result) return result == PSK_BLANK ? CURVE9767_INVALID_KEY : CURVE9767_INVALID_ARGUMENT;
  c.output = COLUMN(w->schedule, 0);
  c.output_length = SCHEDULE_BYTES;
  c.ARG(schedule, kemId) = kem->id;
  c.ARG(schedule, info) = SOURCE(o->info, o->info_length);
  c.ARG(schedule, pskId) = SOURCE(o->psk_id, o->psk_id_length);
  RUN(schedule, &c);
  return CURVE9767_OK;
}

LOCAL curve9767_status combine_as_dhkem(const curve_kem *kem, curve_exchange *exchange,
                                        const uint8_t *recipient) {
  uint8_t valid;
  call c = make_single_call(exchange->secret, sizeof exchange->secret, &valid);
  c.ARG(extractSharedSecret, kemId) = kem->id;
  c.ARG(extractSharedSecret, dh) = COLUMN(exchange->shared, 0);
  c.ARG(extractSharedSecret, enc) = COLUMN(exchange->ephemeral.public_key, 0);
  c.ARG(extractSharedSecret, recipient) = COLUMN(recipient, 0);
  RUN(extractSharedSecret, &c);
  return CURVE9767_OK;
}

#define DHKEM KEM, 0, combine_as_dhkem

/* `w->exchange` holds the Diffie-Hellman result. */
LOCAL curve9767_status set_up(uint8_t context[CONTEXT_BYTES], work *w, const uint8_t *recipient,
                              uint32_t option) {
  const curve9767_status status = w->kem->combine(w->kem, &w->exchange, recipient);
  if (status) return status;
  uint8_t valid;
  call c = make_single_call(context, CONTEXT_BYTES, &valid);
  c.ARG(setup, sharedSecret) = COLUMN(w->exchange.secret, 0);
  c.ARG(setup, kemId) = w->kem->id | option;
  c.ARG(setup, schedule) = SOURCE(w->schedule, SCHEDULE_BYTES);
  c.ARG(setup, psk) = SOURCE(w->options->psk, w->options->psk_length);
  RUN(setup, &c);
  return CURVE9767_OK;
}

/* The cipher reads all of `aad` before it writes, and reads `text` from its first byte on. */
LOCAL call message_call(void *output, size_t output_length, uint8_t *valid, uint8_t *context,
                        source aad, source text) {
  call c = make_single_call(output, output_length, valid);
  c.ARG(seal, cipher) = COLUMN(context, 0);
  c.ARG(seal, aad) = aad, c.ARG(seal, plaintext) = text;
  return c;
}

LOCAL bool is_too_long(uint64_t length) {
  return length > CURVE9767_MAX_PLAINTEXT_BYTES ||
         length > MAX_BUFFER_BYTES - CURVE9767_HYBRID_SEAL_OVERHEAD;
}

/* ---- The sender ---- */

/* From the seed in `w`. Its ephemeral key's public key then ends enc. */
LOCAL curve9767_status exchange_ephemeral(work *w, const peer *to) {
  curve_exchange *e = &w->exchange;
  curve9767_status status = curve9767_ecdh_keygen(&e->ephemeral, e->secret, sizeof e->secret);
  return status ? status : to->exchange(e->shared, &e->ephemeral, to);
}

/* A generator that repeats then repeats a key and a nonce only for the very same message. */
OUTLINE void hedge_seed(work *w, const uint8_t random[32], const peer *to, const void *plaintext,
                        size_t length) {
  uint8_t valid;
  call c = make_single_call(w->exchange.secret, sizeof w->exchange.secret, &valid);
  c.ARG(hedge, seed) = COLUMN(random, 0), c.ARG(hedge, peer) = COLUMN(to->public_key, 0);
  c.ARG(hedge, first) = SOURCE(w->options->psk, w->options->psk_length);
  c.ARG(hedge, second) = SOURCE(w->schedule, SCHEDULE_BYTES);
  RUN(hedge, &c);
  c.ARG(hedge, seed) = c.output;
  c.ARG(hedge, first) = SOURCE(w->options->aad, w->options->aad_length),
               c.ARG(hedge, second) = SOURCE(plaintext, length);
  RUN(hedge, &c);
}

/* If the ciphertext would overtake the plaintext, it is written where enc belongs and then moved.
 */
OUTLINE void seal_once(uint8_t *sealed, work *w, const void *plaintext, size_t length) {
  const size_t ciphertext_length = length + TAG_BYTES;
  uint8_t valid, *ciphertext = sealed + w->kem->prefix_length + ENC_BYTES;
  const bool must_move = overtakes_input(ciphertext, ciphertext_length, plaintext, length);
  call c = message_call(must_move ? sealed : ciphertext, ciphertext_length, &valid, w->context,
                        SOURCE(w->options->aad, w->options->aad_length), SOURCE(plaintext, length));
  RUN(seal, &c);
  if (must_move) move_bytes(ciphertext, sealed, ciphertext_length);
  move_secret(ciphertext - ENC_BYTES, w->exchange.ephemeral.public_key, ENC_BYTES);
}

curve9767_status c9767_seal_with_kem(uint8_t *sealed, const void *plaintext, size_t length,
                                     const peer *to, const curve9767_seal_options *options,
                                     const uint8_t random[32]) {
  const size_t sealed_length = length + to->kem.prefix_length + CURVE9767_SEAL_OVERHEAD;
  if (is_too_long(length) || overtakes_input(sealed, sealed_length, plaintext, length)) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  work w;
  curve9767_status status = check_arguments(sealed && (plaintext || !length) && to->public_key);
  if (!status) status = check_random(random);
  if (!status) status = begin(&w, options, &to->kem);
  if (!status) {
    hedge_seed(&w, random, to, plaintext, length);
    status = exchange_ephemeral(&w, to);
  }
  if (!status) status = set_up(w.context, &w, to->public_key, 0);
  if (!status) seal_once(sealed, &w, plaintext, length);
  wipe(&w, sizeof w);
  return status ? reject_call(sealed, sealed_length, status) : status;
}

curve9767_status curve9767_seal(uint8_t *sealed, const void *plaintext, size_t length,
                                const uint8_t public_key[32], const curve9767_seal_options *options,
                                const uint8_t random[32]) {
  return c9767_seal_with_kem(sealed, plaintext, length, &(peer)RAW_PEER(public_key, DHKEM), options,
                             random);
}

curve9767_status curve9767_seal_prepared(uint8_t *sealed, const void *plaintext, size_t length,
                                         const curve9767_prepared_key *prepared,
                                         const curve9767_seal_options *options,
                                         const uint8_t random[32]) {
  return c9767_seal_with_kem(sealed, plaintext, length, &(peer)PREPARED_PEER(prepared, DHKEM),
                             options, random);
}

/* A context's messages each have their own aad. */
LOCAL curve9767_status begin_context(work *w, const curve9767_seal_options *options,
                                     const curve_kem *kem) {
  return options && options->aad_length ? CURVE9767_INVALID_ARGUMENT : begin(w, options, kem);
}

LOCAL curve9767_status finish_context(party *p, size_t role, work *w, curve9767_status status) {
  wipe(w, sizeof *w);
  if (status) return reject_call(p, sizeof *p, status);
  note_address(p->address, p->context + role);
  return CURVE9767_OK;
}

LOCAL curve9767_status sender_init(party *p, uint8_t enc[32], const peer *to,
                                   const curve9767_seal_options *options,
                                   const uint8_t random[32]) {
  if (have_overlap(p, sizeof *p, enc, ENC_BYTES)) return CURVE9767_INVALID_ARGUMENT;
  work w;
  curve9767_status status = check_arguments(p && enc && to->public_key);
  if (!status) status = check_random(random);
  if (!status) status = begin_context(&w, options, &to->kem);
  if (!status) {
    uint8_t valid;
    call c = make_single_call(w.exchange.secret, sizeof w.exchange.secret, &valid);
    c.ARG(deriveSecretKey, kemId) = KEM, c.ARG(deriveSecretKey, ikm) = SOURCE(random, 32);
    RUN(deriveSecretKey, &c);
    status = exchange_ephemeral(&w, to);
  }
  if (!status) status = set_up(p->context, &w, to->public_key, EXPORTS);
  if (status) reject_call(enc, ENC_BYTES, status);
  if (!status) move_secret(enc, w.exchange.ephemeral.public_key, ENC_BYTES);
  return finish_context(p, SENDER, &w, status);
}

curve9767_status curve9767_sender_init(curve9767_sender *sender, uint8_t enc[32],
                                       const uint8_t public_key[32],
                                       const curve9767_seal_options *options,
                                       const uint8_t random[32]) {
  return sender_init((party *)sender, enc, &(peer)RAW_PEER(public_key, DHKEM), options, random);
}

curve9767_status curve9767_sender_init_prepared(curve9767_sender *sender, uint8_t enc[32],
                                                const curve9767_prepared_key *prepared,
                                                const curve9767_seal_options *options,
                                                const uint8_t random[32]) {
  return sender_init((party *)sender, enc, &(peer)PREPARED_PEER(prepared, DHKEM), options, random);
}

/* ---- The recipient ---- */

LOCAL curve9767_status decapsulate(uint8_t context[CONTEXT_BYTES], work *w, const uint8_t *given,
                                   const curve9767_ecdh_key *key, uint32_t option) {
  uint8_t *enc = w->exchange.ephemeral.public_key;
  if (!given || !key) return CURVE9767_INVALID_ARGUMENT;
  if (!has_public_key(key)) return CURVE9767_INVALID_KEY;
  copy_bytes(enc, given, ENC_BYTES);
  const curve9767_status status =
      curve9767_ecdh(w->exchange.shared, sizeof w->exchange.shared, key, enc);
  if (!status) return set_up(context, w, key->public_key, option);
  return status == CURVE9767_INVALID_POINT ? CURVE9767_DECRYPTION_FAILED : status;
}

LOCAL curve9767_status open_message(uint8_t *plaintext, size_t length, uint8_t *context, source aad,
                                    source ciphertext) {
  uint8_t valid;
  call c = message_call(plaintext, length, &valid, context, aad, ciphertext);
  RUN(open, &c);
  return convert_mask_to_status(valid, CURVE9767_DECRYPTION_FAILED);
}

curve9767_status c9767_open_with_kem(uint8_t *plaintext, const uint8_t *sealed,
                                     size_t sealed_length, const curve9767_ecdh_key *key,
                                     const curve9767_seal_options *options, const curve_kem *kem) {
  const size_t enc_length = (size_t)kem->prefix_length + ENC_BYTES;
  if (sealed_length < enc_length + TAG_BYTES) return CURVE9767_DECRYPTION_FAILED;
  const size_t length = sealed_length - enc_length - TAG_BYTES;
  if (is_too_long(length) || !is_buffer(plaintext, length)) return CURVE9767_INVALID_ARGUMENT;
  if (!sealed) return reject_call(plaintext, length, CURVE9767_INVALID_ARGUMENT);
  const source ciphertext = SOURCE(sealed + enc_length, length + TAG_BYTES);
  if (overtakes_input(plaintext, length, ciphertext.bytes, ciphertext.length)) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  work w;
  curve9767_status status = begin(&w, options, kem);
  if (!status) status = decapsulate(w.context, &w, sealed + kem->prefix_length, key, 0);
  status = status ? reject_call(plaintext, length, status)
                  : open_message(plaintext, length, w.context,
                                 SOURCE(w.options->aad, w.options->aad_length), ciphertext);
  wipe(&w, sizeof w);
  return status;
}

curve9767_status curve9767_open(uint8_t *plaintext, const uint8_t *sealed, size_t sealed_length,
                                const curve9767_ecdh_key *key,
                                const curve9767_seal_options *options) {
  return c9767_open_with_kem(plaintext, sealed, sealed_length, key, options, &(curve_kem){DHKEM});
}

curve9767_status curve9767_recipient_init(curve9767_recipient *recipient, const uint8_t enc[32],
                                          const curve9767_ecdh_key *key,
                                          const curve9767_seal_options *options) {
  party *p = (party *)recipient;
  const curve_kem kem = {DHKEM};
  work w;
  curve9767_status status = p ? begin_context(&w, options, &kem) : CURVE9767_INVALID_ARGUMENT;
  if (!status) status = decapsulate(p->context, &w, enc, key, EXPORTS);
  return finish_context(p, RECIPIENT, &w, status);
}

/* ---- Contexts ---- */

/* CURVE9767_OK if the arguments are valid and `p` is a live context of this role. */
LOCAL curve9767_status check_party(const party *p, size_t role, bool are_valid) {
  if (!p || !are_valid) return CURVE9767_INVALID_ARGUMENT;
  return lies_at(p->address, p->context + role) ? CURVE9767_OK : CURVE9767_INVALID_STATE;
}

/* The checks of a context's seal and open. A failure clears `output`, unless it overlaps wrongly.
 */
LOCAL curve9767_status check_message(const party *p, size_t role, uint8_t *output,
                                     size_t output_length, source text, source aad) {
  if (have_overlap(output, output_length, p, sizeof *p) ||
      overtakes_input(output, output_length, text.bytes, text.length)) {
    return CURVE9767_INVALID_ARGUMENT;
  }
  const curve9767_status status =
      check_party(p, role,
                  is_buffer(output, output_length) && is_buffer(text.bytes, text.length) &&
                      is_buffer(aad.bytes, aad.length));
  return status ? reject_call(output, output_length, status) : status;
}

curve9767_status curve9767_sender_seal(curve9767_sender *sender, uint8_t *ciphertext,
                                       const void *plaintext, size_t length, const void *aad,
                                       size_t aad_length) {
  party *p = (party *)sender;
  if (is_too_long(length)) return CURVE9767_INVALID_ARGUMENT;
  const source text = SOURCE(plaintext, length), associated = SOURCE(aad, aad_length);
  const curve9767_status status =
      check_message(p, SENDER, ciphertext, length + TAG_BYTES, text, associated);
  if (status) return status;
  uint8_t valid;
  call c = message_call(ciphertext, length + TAG_BYTES, &valid, p->context, associated, text);
  RUN(seal, &c);
  return convert_mask_to_status(valid, CURVE9767_INVALID_STATE);
}

curve9767_status curve9767_recipient_open(curve9767_recipient *recipient, uint8_t *plaintext,
                                          const uint8_t *ciphertext, size_t ciphertext_length,
                                          const void *aad, size_t aad_length) {
  party *p = (party *)recipient;
  const size_t length = ciphertext_length - MIN(ciphertext_length, TAG_BYTES);
  if (is_too_long(length)) return CURVE9767_INVALID_ARGUMENT;
  const source text = SOURCE(ciphertext, ciphertext_length), associated = SOURCE(aad, aad_length);
  const curve9767_status status = check_message(p, RECIPIENT, plaintext, length, text, associated);
  if (status) return status;
  return open_message(plaintext, length, p->context, associated, text);
}

/* Each 32 bytes of the secret hash `context` again, so an overlapped one is copied first. */
LOCAL curve9767_status export_secret(uint8_t *secret, size_t length, const party *p, size_t role,
                                     const void *context, size_t context_length) {
  if (length > CURVE9767_MAX_EXPORT_BYTES) return CURVE9767_INVALID_ARGUMENT;
  const curve9767_status status =
      check_party(p, role, is_buffer(secret, length) && is_buffer(context, context_length));
  if (status) return reject_call(secret, length, status);
  const bool must_copy = length > 32 && have_overlap(secret, length, context, context_length);
  const size_t copy_length = must_copy ? context_length : 0;
  if (copy_length > CURVE9767_MAX_OVERLAP_BYTES) return CURVE9767_INVALID_ARGUMENT;
  uint8_t valid, *copy = __builtin_alloca(copy_length + 1);
  move_secret(copy, context, copy_length);
  call c = make_single_call(secret, length, &valid);
  c.ARG(exportSecret, kemId) = KEM;
  c.ARG(exportSecret, exporterSecret) = COLUMN(p->context + CONTEXT_EXPORTER_SECRET_OFFSET, 0);
  c.ARG(exportSecret, context) = SOURCE(must_copy ? copy : context, context_length);
  RUN(exportSecret, &c);
  wipe(copy, copy_length);
  return CURVE9767_OK;
}

curve9767_status curve9767_sender_export(const curve9767_sender *sender, uint8_t *secret,
                                         size_t length, const void *context,
                                         size_t context_length) {
  return export_secret(secret, length, (const party *)sender, SENDER, context, context_length);
}

curve9767_status curve9767_recipient_export(const curve9767_recipient *recipient, uint8_t *secret,
                                            size_t length, const void *context,
                                            size_t context_length) {
  return export_secret(secret, length, (const party *)recipient, RECIPIENT, context,
                       context_length);
}
