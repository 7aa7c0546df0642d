/* The protocols of curve9767.h. What arrives unchanged must open, and nothing else may. */
#include "arguments.h"

static curve9767_ecdh_key *new_key(void) {
  curve9767_ecdh_key *key = fresh(sizeof *key);
  uint8_t seed[32];
  random_bytes(seed, sizeof seed);
  EXPECT(!curve9767_ecdh_keygen(key, seed, sizeof seed));
  return key;
}

static curve9767_prepared_key *prepared_for(const curve9767_ecdh_key *key) {
  curve9767_prepared_key *prepared = fresh(sizeof *prepared);
  EXPECT(!curve9767_ecdh_prepare(prepared, key->public_key));
  return prepared;
}

static size_t next_size(void) { return next_byte() * (next_byte() % 8 ? 1u : 11u); }

/* A copy that may be cut, extended or spoiled. Gives whether it is the same. */
static bool deliver(uint8_t **copy, size_t *length, const uint8_t *message) {
  const size_t sent = *length;
  if (next_byte() % 4 == 1) *length = next_byte();
  *copy = fresh(*length);
  if (sent && *length) memcpy(*copy, message, MIN(sent, *length));
  maybe_spoil(*copy, *length);
  return *length == sent && same(*copy, message, sent);
}

static void fuzz_sealing(void) {
  const curve9767_ecdh_key *key = new_key();
  const size_t length = next_size(), info = next_byte(), aad = next_size();
  const size_t psk = next_byte() % 2 ? 30 + next_byte() % 40 : 0, id = psk ? next_byte() : 0;
  const curve9767_seal_options o = {given(info), info, given(aad), aad,
                                    given(psk),  psk,  given(id),  id};
  size_t size = length + CURVE9767_SEAL_OVERHEAD;
  uint8_t *text = given(length), *random = given(32), *sealed = fresh(size), *copy;
  curve9767_status status = curve9767_seal(sealed, text, length, key->public_key, &o, random);
  if (!succeeded(status, sealed, size)) return;
  if (next_byte() % 8 == 1) {
    curve9767_prepared_key *prepared = prepared_for(key), *before = fresh(sizeof *before);
    *before = *prepared, copy = fresh(size);
    maybe_spoil(prepared, sizeof *prepared);
    status = curve9767_seal_prepared(copy, text, length, prepared, &o, random);
    EXPECT(succeeded(status, copy, size) == same(before, prepared, sizeof *before));
    EXPECT(status || same(copy, sealed, size));
  }
  const bool intact = deliver(&copy, &size, sealed);
  const size_t opened_size = size - MIN(size, CURVE9767_SEAL_OVERHEAD);
  uint8_t *opened = fresh(opened_size);
  EXPECT(succeeded(curve9767_open(opened, copy, size, key, &o), opened, opened_size) == intact);
  EXPECT(!intact || same(opened, text, length));
}

/* Wipes the session that is its context, if it has one. */
static int trusts(void *noise, const uint8_t public_key[32]) {
  EXPECT(!curve9767_check_public_key(public_key));
  if (noise) curve9767_wipe(noise, sizeof(curve9767_noise));
  return 1;
}

/* Gives a handshake's or a transport's message to its reader. */
static curve9767_status receive(curve9767_noise *to, const uint8_t *message, size_t size,
                                const uint8_t *text, size_t length, bool intact) {
  const size_t whole = intact ? length : size;
  size_t room = whole;
  uint8_t *opened = fresh(room);
  const curve9767_status status =
      (curve9767_noise_done(to) ? curve9767_noise_decrypt : curve9767_noise_read)(to, opened, &room,
                                                                                  message, size);
  if (succeeded(status, opened, whole) && intact)
    EXPECT(room == length && same(opened, text, length));
  return status;
}

static void fuzz_session(void) {
  char pattern[7] = {"NKXI"[next_byte() % 4], "NKX"[next_byte() % 3]};
  const uint8_t modifier = next_byte() % 8, *psk = modifier < 3 ? new_key()->secret : NULL;
  if (psk) memcpy(pattern + 2, "psk", 3), pattern[5] = (char)('0' + modifier);
  const curve9767_ecdh_key *keys[] = {new_key(), new_key()};
  const size_t flags = next_byte() % 4;
  const bool wipes = next_byte() % 16 == 1;
  curve9767_noise *sides[] = {fresh(sizeof **sides), fresh(sizeof **sides)};
  for (size_t i = 0; i < 2; i++) {
    const char other = pattern[!i];
    const curve9767_noise_options o = {.key = pattern[i] == 'N' ? NULL : keys[i],
                                       .peer = other == 'K' ? keys[!i]->public_key : NULL,
                                       .psk = psk,
                                       .trusts = other == 'X' || other == 'I' ? trusts : NULL,
                                       .context = wipes ? sides[i] : NULL,
                                       .flags = flags};
    EXPECT(!(i ? curve9767_noise_responder : curve9767_noise_initiator)(sides[i], pattern, &o));
  }
  bool misled = false; /* a first message was changed in a way that could not be seen */
  for (size_t turn = 0; turn < 6; turn++) {
    curve9767_noise *from = sides[turn % 2], *to = sides[!(turn % 2)];
    const bool done = curve9767_noise_done(from);
    const size_t length = done || flags & CURVE9767_NOISE_PAYLOADS ? next_size() : 0;
    size_t size = length + CURVE9767_NOISE_HANDSHAKE_OVERHEAD;
    uint8_t *text = given(length), *message = fresh(size), *copy;
    EXPECT(!(done ? curve9767_noise_encrypt(from, message, &size, text, length)
                  : curve9767_noise_write(from, message, &size, text, length, new_key()->secret)));
    size_t copy_size = size;
    const bool intact = deliver(&copy, &copy_size, message);
    curve9767_status status = receive(to, copy, copy_size, text, length, intact);
    if (!intact && !status) EXPECT(!turn), misled = true;
    if (!intact && status == CURVE9767_DECRYPTION_FAILED)
      status = receive(to, message, size, text, length, true);
    if (status) {
      EXPECT(status == CURVE9767_INVALID_STATE ? wipes && all_zeros(to->opaque, sizeof *to)
                                               : misled);
      return;
    }
    EXPECT(!misled || !turn);
    if (done) EXPECT(receive(to, message, size, text, length, true) == CURVE9767_DECRYPTION_FAILED);
  }
}

static void fuzz_hash(void) {
  const size_t length = next_size(), most = next_size(), cut = MIN(length, most);
  uint8_t *bytes = given(length), *digests[] = {fresh(32), fresh(32)};
  curve9767_sha256_hasher *hasher = fresh(sizeof *hasher);
  curve9767_sha256(digests[0], bytes, length);
  curve9767_sha256_init(hasher), curve9767_sha256_update(hasher, bytes, cut);
  curve9767_sha256_update(hasher, length ? bytes + cut : NULL, length - cut);
  curve9767_sha256_final(hasher, digests[1]);
  EXPECT(same(digests[0], digests[1], 32));
}

/* A changed public key is rejected or is another key, so the message then fails to open. */
static void fuzz_hybrid(void) {
  curve9767_hybrid_key *key = fresh(sizeof *key);
  if (!succeeded(curve9767_hybrid_keygen(key, given(32)), key, sizeof *key)) return;
  uint8_t *public_key = fresh(sizeof key->public_key), *copy;
  memcpy(public_key, key->public_key, sizeof key->public_key);
  maybe_spoil(public_key, sizeof key->public_key);
  const size_t length = next_size();
  size_t size = length + CURVE9767_HYBRID_SEAL_OVERHEAD;
  uint8_t *plaintext = given(length), *sealed = fresh(size);
  const curve9767_status status =
      curve9767_hybrid_seal(sealed, plaintext, length, public_key, NULL, given(32));
  if (!succeeded(status, sealed, size)) return;
  const bool is_intact =
      deliver(&copy, &size, sealed) && same(public_key, key->public_key, sizeof key->public_key);
  const size_t opened_size = size - MIN(size, CURVE9767_HYBRID_SEAL_OVERHEAD);
  uint8_t *opened = fresh(opened_size);
  EXPECT(succeeded(curve9767_hybrid_open(opened, copy, size, key, NULL), opened, opened_size) ==
         is_intact);
  EXPECT(!is_intact || same(opened, plaintext, length));
}

static void fuzz_aead(void) {
  const size_t length = next_size(), aad_length = next_size();
  const uint8_t *plaintext = given(length), *aad = given(aad_length), *key = given(32);
  size_t size = length + CURVE9767_AEAD_OVERHEAD;
  uint8_t *ciphertext = fresh(size), *copy;
  curve9767_status status =
      curve9767_aead_encrypt(ciphertext, plaintext, length, key, aad, aad_length, given(24));
  if (!succeeded(status, ciphertext, size)) {
    EXPECT(status == CURVE9767_INVALID_KEY);
    return;
  }
  const bool is_intact = deliver(&copy, &size, ciphertext);
  const size_t decrypted_size = size - MIN(size, CURVE9767_AEAD_OVERHEAD);
  uint8_t *decrypted = fresh(decrypted_size);
  status = curve9767_aead_decrypt(decrypted, copy, size, key, aad, aad_length);
  EXPECT(succeeded(status, decrypted, decrypted_size) == is_intact);
  EXPECT(!is_intact || same(decrypted, plaintext, length));
}

/* HKDF's first block must equal its definition over HMAC. */
static void fuzz_hkdf(void) {
  const size_t key_length = next_size(), salt_length = next_size(), info_length = next_size();
  const size_t length = 1 + next_size();
  const uint8_t *key = given(key_length), *salt = given(salt_length);
  uint8_t *info = given(info_length + 1), *derived = fresh(length), *block = fresh(32);
  info[info_length] = 1;
  EXPECT(!curve9767_hkdf(derived, length, key, key_length, salt, salt_length, info, info_length));
  EXPECT(!curve9767_hmac(block, salt, salt_length, key, key_length));
  EXPECT(!curve9767_hmac(block, block, 32, info, info_length + 1));
  EXPECT(same(derived, block, MIN(length, 32)));
}

static void fuzz(void) {
  static void (*const PARTS[])(void) = {fuzz_sealing, fuzz_session, fuzz_hash,
                                        fuzz_aead,    fuzz_hkdf,    fuzz_hybrid};
  PARTS[next_byte() % (sizeof PARTS / sizeof *PARTS)]();
  free_buffers();
}
