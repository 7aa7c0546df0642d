/* The handlers of manifest.ts's operations. Algorithms are those of FIPS 203. */
#pragma once
#include "../../lattice/pke.h"
#include "../../runtime/handler.h"
#include "generated/mlkem.h"
#include "stored_keys.h"

_Static_assert(sizeof(key_table) == TABLE_BYTES && +ENCRYPTION_KEY_BYTES == MLKEM_KEY_BYTES &&
                   +PKE_CIPHERTEXT_BYTES == MLKEM_CIPHERTEXT_BYTES &&
                   VECTOR_BYTES + SEED_BYTES == MLKEM_SECRET_BYTES,
               "the sizes in manifest.ts");

LOCAL void compute_hash(hash_function function, void *output, size_t output_length,
                        const uint8_t seed[SEED_BYTES], const uint8_t *suffix,
                        size_t suffix_length) {
  const hash_job job = {
      seed, suffix, (uint16_t)suffix_length, (uint16_t)function, (uint16_t)output_length, output};
  run_hash_jobs(&job, 1);
}

/* The CG framework's PRG, and then line 1 of algorithm 13. */
HANDLER(expandSeed) {
  static const uint8_t RANK_BYTE = RANK;
  uint8_t expanded[3][SEED_BYTES];
  uint8_t pke_seeds[2][SEED_BYTES];
  compute_hash(SHAKE256, expanded, sizeof expanded, IN(expandSeed, secret), &RANK_BYTE, 0);
  compute_hash(SHA3_512, pke_seeds, sizeof pke_seeds, expanded[0], &RANK_BYTE, 1);
  copy_bytes(OUT + SEEDS_CURVE_SEED_OFFSET, expanded[2], SEED_BYTES);
  copy_bytes(OUT + SEEDS_REJECTION_SEED_OFFSET, expanded[1], SEED_BYTES);
  copy_bytes(OUT + SEEDS_NOISE_SEED_OFFSET, pke_seeds[1], SEED_BYTES);
  copy_bytes(OUT + SEEDS_MATRIX_SEED_OFFSET, pke_seeds[0], SEED_BYTES);
  return ALL_VALID;
}

/* Algorithm 16. The caller completes the public key with the curve's. */
HANDLER(keygen) {
  const uint8_t *seeds = IN(keygen, seeds);
  uint8_t *secret = OUT + KEY_SECRET_OFFSET;
  generate_pke_keys(OUT, secret, (key_table *)(OUT + KEY_TABLE_OFFSET),
                    seeds + SEEDS_NOISE_SEED_OFFSET, seeds + SEEDS_MATRIX_SEED_OFFSET);
  zero_bytes(OUT + MLKEM_KEY_BYTES, CURVE_BYTES);
  copy_bytes(secret + VECTOR_BYTES, seeds + SEEDS_REJECTION_SEED_OFFSET, SEED_BYTES);
  return ALL_VALID;
}

HANDLER(checkPublicKey) {
  polynomial t[RANK];
  return decode_vector(t, IN(checkPublicKey, publicKey));
}

HANDLER(prepare) { return expand_key_vartime((key_table *)OUT, IN(prepare, publicKey)); }

/* A curve9767_hybrid_prepared_key, up to its `curve`. The input may overlap the output. */
HANDLER(prepareForC) {
  if ((uintptr_t)OUT % _Alignof(checked_struct)) return 0;
  uint8_t *public_key = OUT + PREPARED_PUBLIC_KEY_OFFSET;
  move_bytes(public_key, IN(prepareForC, publicKey), CURVE9767_HYBRID_PUBLIC_KEY_BYTES);
  const uint32_t is_valid =
      expand_key_vartime((key_table *)(OUT + PREPARED_TABLE_OFFSET), public_key);
  write_struct_header((checked_struct *)OUT, PREPARED_HEADER);
  return is_valid;
}

/* The secret K and the randomness r, which G derives from a message and the key's hash. */
typedef struct {
  uint8_t secret[SEED_BYTES], randomness[SEED_BYTES];
} derived_seeds;

/* Derives `derived` and its noise. `other_job`, if not NULL, runs at the same time. */
OUTLINE void derive_noise(derived_seeds *derived, noise_block noise[ENCRYPTION_NOISE_COUNT],
                          const key_table *table, const uint8_t message[SEED_BYTES],
                          const hash_job *other_job) {
  hash_job jobs[1 + ENCRYPTION_NOISE_COUNT];
  compute_hash(SHA3_512, derived, sizeof *derived, message, table->key_hash, SEED_BYTES);
  if (other_job) jobs[0] = *other_job;
  describe_noise_jobs(jobs + 1, noise, ENCRYPTION_NOISE_COUNT, derived->randomness);
  run_hash_jobs(jobs + !other_job, ENCRYPTION_NOISE_COUNT + !!other_job);
}

/* The CG framework's combiner. The three operations that call it have the same `transcript` and
 * `labelLength`. Returns 0 if the label does not fit. */
LOCAL uint32_t combine_secrets(uint8_t shared[SEED_BYTES], const uint8_t mlkem_secret[SEED_BYTES],
                               const call *c) {
  const size_t label_length = c->ARG(encapsulate, labelLength);
  if (label_length > TRANSCRIPT_BYTES - TRANSCRIPT_LABEL_OFFSET) return 0;
  compute_hash(SHA3_256, shared, SEED_BYTES, mlkem_secret, IN(encapsulate, transcript),
               TRANSCRIPT_LABEL_OFFSET + label_length);
#ifdef __wasm_simd128__
  /* The engine's vector registers still hold `shared`, and WebAssembly cannot name them. One more
   * permutation, of a public input, overwrites them. */
  uint8_t unused_byte;
  compute_hash(SHA3_256, &unused_byte, 1, (const uint8_t *)KECCAK_IOTA, &unused_byte, 0);
#endif
  return ALL_VALID;
}

/* Algorithm 17, and the combiner. */
OUTLINE uint32_t encapsulate_with_table(const call *c, const key_table *table) {
  derived_seeds derived;
  noise_block noise[ENCRYPTION_NOISE_COUNT];
  derive_noise(&derived, noise, table, IN(encapsulate, message), NULL);
  encrypt_pke(OUT, table, IN(encapsulate, message), noise);
  return combine_secrets(OUT + MLKEM_CIPHERTEXT_BYTES, derived.secret, c);
}

HANDLER(encapsulate) {
  _Alignas(vec) key_table table;
  const uint32_t is_valid = expand_key_vartime(&table, IN(encapsulate, publicKey));
  return is_valid & encapsulate_with_table(c, &table);
}

/* Returns NULL if `table` has another length. */
LOCAL const key_table *read_table(const source *table) {
  return table->length == TABLE_BYTES ? (const key_table *)source_read(table, 0, 0, TABLE_BYTES)
                                      : NULL;
}

HANDLER(encapsulatePrepared) {
  const key_table *table = read_table(DATA(encapsulatePrepared, table));
  return table ? encapsulate_with_table(c, table) : 0;
}

/* Encrypts `message` again. `secret` receives K if that gives `ciphertext`, and otherwise the
 * secret of the implicit rejection. */
OUTLINE void select_secret(uint8_t secret[SEED_BYTES], const key_table *table,
                           const uint8_t message[SEED_BYTES], const uint8_t *rejection_seed,
                           const uint8_t *ciphertext) {
  derived_seeds derived;
  noise_block noise[ENCRYPTION_NOISE_COUNT];
  uint8_t expected[MLKEM_CIPHERTEXT_BYTES];
  const hash_job rejection = {rejection_seed, ciphertext, MLKEM_CIPHERTEXT_BYTES,
                              SHAKE256,       SEED_BYTES, secret};
  derive_noise(&derived, noise, table, message, &rejection);
  encrypt_pke(expected, table, message, noise);
  bytes_take(secret, derived.secret, SEED_BYTES,
             bytes_equal(expected, ciphertext, MLKEM_CIPHERTEXT_BYTES));
}

/* Algorithm 18, and the combiner. */
HANDLER(decapsulate) {
  const key_table *table = read_table(DATA(decapsulate, table));
  if (!table) return 0;
  const uint8_t *key = IN(decapsulate, secretKey);
  uint8_t message[SEED_BYTES];
  uint8_t secret[SEED_BYTES];
  decrypt_pke(message, key, IN(decapsulate, ciphertext));
  select_secret(secret, table, message, key + VECTOR_BYTES, IN(decapsulate, ciphertext));
  return combine_secrets(OUT, secret, c);
}
