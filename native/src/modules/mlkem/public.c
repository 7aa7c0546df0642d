/* The hybrid KEM of curve9767.h. A status is public, so these functions branch on one. */
#include "../../runtime/public.h"
#include "../curve9767/public/protocols.h"
#include "../hpke/kem.h"
#include "generated/mlkem.h"
#include "stored_keys.h"

enum { HYBRID_KEM_ID = 0x9768, SHARED_BYTES = 32 };
static const char HYBRID_LABEL[] = "MLKEM768-Curve9767";
static const char MESSAGE_INFO[] = "curve9767-hybrid-seal";

enum { KEYGEN_OUTPUT_OFFSET = offsetof(curve9767_hybrid_key, public_key) };

_Static_assert(CURVE9767_HYBRID_PUBLIC_KEY_BYTES == MLKEM_KEY_BYTES + CURVE_BYTES &&
                   CURVE9767_HYBRID_SEAL_OVERHEAD ==
                       MLKEM_CIPHERTEXT_BYTES + CURVE9767_SEAL_OVERHEAD &&
                   sizeof(curve9767_hybrid_key) ==
                       KEYGEN_OUTPUT_OFFSET + KEY_TABLE_OFFSET + TABLE_BYTES &&
                   CHECKED_PREPARED_BYTES == CURVE9767_HYBRID_PUBLIC_KEY_BYTES + TABLE_BYTES &&
                   CHECKED_KEY_BYTES % 16 == 0 && CHECKED_PREPARED_BYTES % 16 == 0,
               "the sizes in manifest.ts and curve9767.h");

INLINE bool is_aligned_struct(const void *pointer) {
  return pointer && (uintptr_t)pointer % _Alignof(checked_struct) == 0;
}

/* These two are passes, as a key's checksum is secret. The struct is the call's first input. */
OUTLINE uint32_t write_checksum(const call *c, uint32_t header) {
  write_struct_header((checked_struct *)c->inputs[0].first, header);
  return 1;
}

OUTLINE uint32_t verify_checksum(const call *c, uint32_t header) {
  const checked_struct *checked = (const checked_struct *)c->inputs[0].first;
  uint32_t checksum[4];
  uint32_t difference = checked->header ^ header;
  compute_struct_checksum(checksum, checked, header);
  for (size_t i = 0; i < 4; i++) difference |= checksum[i] ^ checked->checksum[i];
  return mask_if_zero(difference) & 1;
}

OUTLINE bool run_on_struct(pass *scan, const void *checked, uint32_t header) {
  const call c = {.inputs = {COLUMN(checked, 0)}};
  return is_aligned_struct(checked) && run_pass(scan, &c, header);
}

/* ---- Keys ---- */

curve9767_status curve9767_hybrid_keygen(curve9767_hybrid_key *key, const uint8_t seed[32]) {
  curve9767_status status = CHECK_CALL(is_aligned_struct(key));
  if (!status) status = check_random(seed);
  if (status) return reject_call(key, sizeof *key, status);

  uint8_t valid;
  uint8_t seeds[SEEDS_BYTES];
  call c = make_single_call(seeds, sizeof seeds, &valid);
  c.ARG(expandSeed, secret) = COLUMN(seed, 0);
  RUN(expandSeed, &c);
  status = curve9767_ecdh_keygen(&key->curve, seeds + SEEDS_CURVE_SEED_OFFSET, CURVE_BYTES);
  /* The matrix seed becomes public here: it is part of the public key. */
  c.ARG(keygen, seeds) = c.output;
  c.output = COLUMN((uint8_t *)key + KEYGEN_OUTPUT_OFFSET, 0);
  c.output_length = sizeof *key - KEYGEN_OUTPUT_OFFSET;
  RUN(keygen, &c);
  wipe(seeds, sizeof seeds);
  move_secret(key->public_key + MLKEM_KEY_BYTES, key->curve.public_key, CURVE_BYTES);
  run_on_struct(write_checksum, key, KEY_HEADER);
  return status ? reject_call(key, sizeof *key, status) : status;
}

LOCAL curve9767_status expand_public_key(curve9767_hybrid_prepared_key *prepared,
                                         const uint8_t *public_key) {
  uint8_t valid;
  call c = make_single_call(prepared, offsetof(curve9767_hybrid_prepared_key, curve), &valid);
  c.ARG(prepareForC, publicKey) = COLUMN(public_key, 0);
  RUN(prepareForC, &c);
  if (!valid) return CURVE9767_INVALID_POINT;
  return (curve9767_ecdh_prepare)(&prepared->curve, prepared->public_key + MLKEM_KEY_BYTES);
}

curve9767_status(curve9767_hybrid_prepare)(curve9767_hybrid_prepared_key *prepared,
                                           const uint8_t *public_key) {
  curve9767_status status = CHECK_CALL(is_aligned_struct(prepared) && public_key);
  if (!status) status = expand_public_key(prepared, public_key);
  const size_t size =
      offsetof(curve9767_hybrid_prepared_key, curve) + curve9767_prepared_key_size();
  return status ? reject_call(prepared, size, status) : status;
}

/* ---- Sealing and opening ---- */

/* Returns a call that has the transcript of `exchange`, in `transcript`. */
LOCAL call start_combining(uint8_t transcript[TRANSCRIPT_BYTES], const curve_exchange *exchange,
                           const uint8_t *recipient, uint8_t *valid) {
  move_secret(transcript + TRANSCRIPT_EXCHANGE_OFFSET, exchange->shared, CURVE_BYTES);
  move_secret(transcript + TRANSCRIPT_EPHEMERAL_KEY_OFFSET, exchange->ephemeral.public_key,
              CURVE_BYTES);
  move_secret(transcript + TRANSCRIPT_RECIPIENT_KEY_OFFSET, recipient, CURVE_BYTES);
  move_secret(transcript + TRANSCRIPT_LABEL_OFFSET, HYBRID_LABEL, sizeof HYBRID_LABEL - 1);
  call c = make_single_call(NULL, 0, valid);
  c.ARG(encapsulate, transcript) = COLUMN(transcript, 0);
  c.ARG(encapsulate, labelLength) = sizeof HYBRID_LABEL - 1;
  return c;
}

/* One seal. It starts with its peer's KEM, so `combine` receives a pointer to all of it. */
typedef struct hybrid_sender hybrid_sender;
struct hybrid_sender {
  peer to;
  const uint8_t *public_key;
  /* Runs ML-KEM. A program links the operation of only the form of key that it names. */
  curve9767_status (*encapsulate)(const hybrid_sender *sender, call *c);
  const curve9767_hybrid_prepared_key *prepared;
  uint8_t *encapsulation; /* ML-KEM's ciphertext, and then the shared secret */
};

LOCAL curve9767_status encapsulate_raw(const hybrid_sender *sender, call *c) {
  c->ARG(encapsulate, publicKey) = COLUMN(sender->public_key, 0);
  RUN(encapsulate, c);
  return convert_mask_to_status(*c->valid.first, CURVE9767_INVALID_POINT);
}

LOCAL curve9767_status encapsulate_prepared(const hybrid_sender *sender, call *c) {
  const curve9767_hybrid_prepared_key *prepared = sender->prepared;
  /* Each half has its own checksum, so they must also belong to one key. */
  if (!run_on_struct(verify_checksum, prepared, PREPARED_HEADER) ||
      !bytes_equal(prepared->public_key + MLKEM_KEY_BYTES, prepared->curve.public_key,
                   CURVE_BYTES)) {
    return CURVE9767_INVALID_KEY;
  }
  c->ARG(encapsulatePrepared, table) = SOURCE(prepared->table, TABLE_BYTES);
  RUN(encapsulatePrepared, c);
  return CURVE9767_OK;
}

/* The message depends on the whole public key. Otherwise, with a generator that repeats, the owner
 * of one key would learn the message that is encapsulated to another with the same curve key. */
LOCAL curve9767_status combine_as_sender(const curve_kem *kem, curve_exchange *exchange,
                                         const uint8_t *recipient) {
  const hybrid_sender *sender = (const hybrid_sender *)kem;
  curve9767_status status = CHECK_BACKEND(1);
  if (!status) {
    status =
        curve9767_hkdf(exchange->secret, sizeof exchange->secret, exchange->secret,
                       sizeof exchange->secret, sender->public_key,
                       CURVE9767_HYBRID_PUBLIC_KEY_BYTES, MESSAGE_INFO, sizeof MESSAGE_INFO - 1);
  }
  if (status) return status;
  uint8_t valid;
  uint8_t transcript[TRANSCRIPT_BYTES];
  call c = start_combining(transcript, exchange, recipient, &valid);
  c.ARG(encapsulate, message) = COLUMN(exchange->secret, 0);
  c.output = COLUMN(sender->encapsulation, 0);
  c.output_length = MLKEM_CIPHERTEXT_BYTES + SHARED_BYTES;
  status = sender->encapsulate(sender, &c);
  wipe(transcript, sizeof transcript);
  if (!status)
    move_secret(exchange->secret, sender->encapsulation + MLKEM_CIPHERTEXT_BYTES, SHARED_BYTES);
  return status;
}

#define SENDER_KEM HYBRID_KEM_ID, MLKEM_CIPHERTEXT_BYTES, combine_as_sender

/* ML-KEM's ciphertext is written last, as `sealed` may overlap any input. */
INLINE curve9767_status seal_hybrid(uint8_t *sealed, const void *plaintext, size_t length,
                                    hybrid_sender *sender, const curve9767_seal_options *options,
                                    const uint8_t random[32]) {
  uint8_t encapsulation[MLKEM_CIPHERTEXT_BYTES + SHARED_BYTES];
  sender->encapsulation = encapsulation;
  const curve9767_status status =
      c9767_seal_with_kem(sealed, plaintext, length, &sender->to, options, random);
  sender->encapsulation = NULL;
  if (!status) move_secret(sealed, encapsulation, MLKEM_CIPHERTEXT_BYTES);
  wipe(encapsulation, sizeof encapsulation);
  return status;
}

curve9767_status curve9767_hybrid_seal(uint8_t *sealed, const void *plaintext, size_t length,
                                       const uint8_t *public_key,
                                       const curve9767_seal_options *options,
                                       const uint8_t random[32]) {
  const uint8_t *curve_key = public_key ? public_key + MLKEM_KEY_BYTES : NULL;
  hybrid_sender sender = {RAW_PEER(curve_key, SENDER_KEM), public_key, encapsulate_raw, NULL, NULL};
  return seal_hybrid(sealed, plaintext, length, &sender, options, random);
}

curve9767_status curve9767_hybrid_seal_prepared(uint8_t *sealed, const void *plaintext,
                                                size_t length,
                                                const curve9767_hybrid_prepared_key *prepared,
                                                const curve9767_seal_options *options,
                                                const uint8_t random[32]) {
  const curve9767_prepared_key *curve = prepared ? &prepared->curve : NULL;
  hybrid_sender sender = {PREPARED_PEER(curve, SENDER_KEM), prepared ? prepared->public_key : NULL,
                          encapsulate_prepared, prepared, NULL};
  return seal_hybrid(sealed, plaintext, length, &sender, options, random);
}

typedef struct {
  curve_kem kem;
  const curve9767_hybrid_key *key;
  const uint8_t *ciphertext;
} hybrid_recipient;

LOCAL curve9767_status combine_as_recipient(const curve_kem *kem, curve_exchange *exchange,
                                            const uint8_t *recipient) {
  const curve9767_hybrid_key *key = ((const hybrid_recipient *)kem)->key;
  const curve9767_status status = CHECK_BACKEND(1);
  if (status) return status;
  if (!run_on_struct(verify_checksum, key, KEY_HEADER)) return CURVE9767_INVALID_KEY;
  const uint8_t *expanded = (const uint8_t *)key + KEYGEN_OUTPUT_OFFSET;
  uint8_t valid;
  uint8_t transcript[TRANSCRIPT_BYTES];
  call c = start_combining(transcript, exchange, recipient, &valid);
  c.ARG(decapsulate, secretKey) = COLUMN(expanded + KEY_SECRET_OFFSET, 0);
  c.ARG(decapsulate, ciphertext) = COLUMN(((const hybrid_recipient *)kem)->ciphertext, 0);
  c.ARG(decapsulate, table) = SOURCE(expanded + KEY_TABLE_OFFSET, TABLE_BYTES);
  c.output = COLUMN(exchange->secret, 0);
  c.output_length = SHARED_BYTES;
  RUN(decapsulate, &c);
  wipe(transcript, sizeof transcript);
  return CURVE9767_OK;
}

curve9767_status curve9767_hybrid_open(uint8_t *plaintext, const uint8_t *sealed,
                                       size_t sealed_length, const curve9767_hybrid_key *key,
                                       const curve9767_seal_options *options) {
  const hybrid_recipient recipient = {
      {HYBRID_KEM_ID, MLKEM_CIPHERTEXT_BYTES, combine_as_recipient}, key, sealed};
  return c9767_open_with_kem(plaintext, sealed, sealed_length, key ? &key->curve : NULL, options,
                             &recipient.kem);
}
