/* K-PKE, the encryption scheme within ML-KEM-768: section 5 of FIPS 203. */
#pragma once
#include "hash_jobs.h"

enum {
  U_WIDTH = 10,
  V_WIDTH = 4,
  U_BYTES = RING_DEGREE * U_WIDTH / 8,
  VECTOR_BYTES = RANK * ENCODED_BYTES,
  ENCRYPTION_KEY_BYTES = VECTOR_BYTES + SEED_BYTES,
  V_OFFSET = RANK * U_BYTES,
  PKE_CIPHERTEXT_BYTES = V_OFFSET + RING_DEGREE * V_WIDTH / 8,
  MATRIX_JOB_COUNT = RANK * RANK,
  KEYGEN_NOISE_COUNT = 2 * RANK,
  ENCRYPTION_NOISE_COUNT = 2 * RANK + 1,
};

/* All that encryption derives from a key. Its bytes are a stored format: see docs/formats.md. */
typedef struct ALIASED {
  /* The transposed matrix, and then t, in the NTT domain and from 0 to Q - 1. */
  polynomial rows[RANK + 1][RANK];
  uint8_t key_hash[SEED_BYTES];
} key_table;

typedef uint8_t noise_block[NOISE_BYTES];

LOCAL void describe_matrix_jobs(hash_job jobs[MATRIX_JOB_COUNT], key_table *table,
                                const uint8_t seed[SEED_BYTES]) {
  static const uint8_t POSITIONS[MATRIX_JOB_COUNT][2] = {{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1},
                                                         {1, 2}, {2, 0}, {2, 1}, {2, 2}};
  KEEP_LOOP for (size_t i = 0; i < MATRIX_JOB_COUNT; i++) {
    const uint8_t *position = POSITIONS[i];
    polynomial *entry = &table->rows[position[0]][position[1]];
    jobs[i] = (hash_job){seed, position, 2, SHAKE128_TO_POLYNOMIAL, 0, entry};
  }
}

/* The first `count` outputs of PRF. */
LOCAL void describe_noise_jobs(hash_job *jobs, noise_block *noise, size_t count,
                               const uint8_t seed[SEED_BYTES]) {
  static const uint8_t COUNTERS[ENCRYPTION_NOISE_COUNT] = {0, 1, 2, 3, 4, 5, 6};
  KEEP_LOOP for (size_t i = 0; i < count; i++) {
    jobs[i] = (hash_job){seed, &COUNTERS[i], 1, SHAKE256, NOISE_BYTES, noise[i]};
  }
}

LOCAL hash_job describe_key_hash(key_table *table, const uint8_t key[ENCRYPTION_KEY_BYTES]) {
  return (hash_job){key, key + SEED_BYTES, VECTOR_BYTES, SHA3_256, SEED_BYTES, table->key_hash};
}

/* Returns a mask that is set if the key passes the modulus check. */
LOCAL uint32_t decode_vector(polynomial vector[RANK], const uint8_t bytes[VECTOR_BYTES]) {
  uint32_t is_valid = ~0U;
  for (size_t i = 0; i < RANK; i++) {
    is_valid &= decode_polynomial(&vector[i], bytes + i * ENCODED_BYTES);
  }
  return is_valid;
}

/* Returns the mask of decode_vector. With four lanes, the key's hash takes one of them for the nine
 * permutations in which the other three expand the matrix. */
OUTLINE uint32_t expand_key_vartime(key_table *table, const uint8_t key[ENCRYPTION_KEY_BYTES]) {
  hash_job jobs[1 + MATRIX_JOB_COUNT];
  jobs[0] = describe_key_hash(table, key);
  describe_matrix_jobs(jobs + 1, table, key + VECTOR_BYTES);
  run_hash_jobs(jobs, 1 + MATRIX_JOB_COUNT);
  return decode_vector(table->rows[RANK], key);
}

LOCAL void sample_noise_vector(multiplicand vector[RANK], noise_block noise[RANK]) {
  for (size_t i = 0; i < RANK; i++) {
    sample_noise(&vector[i].plain, noise[i]);
    compute_ntt(&vector[i].plain);
    prepare_multiplicand(&vector[i]);
  }
}

/* Algorithm 13, from its line 3. Its time depends on `matrix_seed` alone, which is public. */
OUTLINE void generate_pke_keys(uint8_t key[ENCRYPTION_KEY_BYTES], uint8_t secret[VECTOR_BYTES],
                               key_table *table, const uint8_t noise_seed[SEED_BYTES],
                               const uint8_t matrix_seed[SEED_BYTES]) {
  noise_block noise[KEYGEN_NOISE_COUNT];
  hash_job jobs[MATRIX_JOB_COUNT + KEYGEN_NOISE_COUNT];
  describe_matrix_jobs(jobs, table, matrix_seed);
  describe_noise_jobs(jobs + MATRIX_JOB_COUNT, noise, KEYGEN_NOISE_COUNT, noise_seed);
  run_hash_jobs(jobs, MATRIX_JOB_COUNT + KEYGEN_NOISE_COUNT);

  multiplicand s[RANK];
  sample_noise_vector(s, noise);
  for (size_t i = 0; i < RANK; i++) {
    polynomial error;
    polynomial *t = &table->rows[RANK][i];
    multiply_row(t, &table->rows[0][i], RANK, s);
    scale_polynomial(t, MAKE_FACTOR(65536 % Q - Q));
    sample_noise(&error, noise[RANK + i]);
    compute_ntt(&error);
    add_polynomial(t, &error); /* at most NTT_OUTPUT_BOUND + Q */
    encode_polynomial(key + i * ENCODED_BYTES, t);
  }
  for (size_t i = 0; i < RANK; i++) encode_polynomial(secret + i * ENCODED_BYTES, &s[i].plain);
  copy_bytes(key + VECTOR_BYTES, matrix_seed, SEED_BYTES);
  jobs[0] = describe_key_hash(table, key);
  run_hash_jobs(jobs, 1);
}

/* Algorithm 14, given the outputs of PRF. */
OUTLINE void encrypt_pke(uint8_t ciphertext[PKE_CIPHERTEXT_BYTES], const key_table *table,
                         const uint8_t message[SEED_BYTES],
                         noise_block noise[ENCRYPTION_NOISE_COUNT]) {
  multiplicand y[RANK];
  polynomial sum;
  polynomial term;
  sample_noise_vector(y, noise);
  for (size_t i = 0; i <= RANK; i++) {
    multiply_row(&sum, table->rows[i], 1, y);
    compute_inverse_ntt(&sum);
    sample_noise(&term, noise[RANK + i]);
    add_polynomial(&sum, &term);
    if (i < RANK) compress_polynomial(ciphertext + i * U_BYTES, &sum, COMPRESSION(U_WIDTH));
  }
  decompress_polynomial(&term, message, 1);
  add_polynomial(&sum, &term);
  check_magnitude(&sum, INVERSE_OUTPUT_BOUND + Q);
  compress_polynomial(ciphertext + V_OFFSET, &sum, COMPRESSION(V_WIDTH));
}

/* Algorithm 15. */
OUTLINE void decrypt_pke(uint8_t message[SEED_BYTES], const uint8_t secret[VECTOR_BYTES],
                         const uint8_t ciphertext[PKE_CIPHERTEXT_BYTES]) {
  multiplicand u[RANK];
  polynomial s[RANK];
  for (size_t i = 0; i < RANK; i++) {
    unpack_bits(&s[i], secret + i * ENCODED_BYTES, EXACT_WIDTH);
    decompress_polynomial(&u[i].plain, ciphertext + i * U_BYTES, U_WIDTH);
    compute_ntt(&u[i].plain);
    prepare_multiplicand(&u[i]);
  }
  /* Each coefficient of a product depends on its own slot alone, so it may replace an operand. */
  polynomial *product = &s[0];
  polynomial *v = &s[1];
  multiply_row(product, s, 1, u);
  compute_inverse_ntt(product);
  decompress_polynomial(v, ciphertext + V_OFFSET, V_WIDTH);
  for (size_t i = 0; i < RING_DEGREE; i += VEC_LANES) {
    store_vec(v, i, sub16(load_vec(v, i), load_vec(product, i)));
  }
  check_magnitude(v, INVERSE_OUTPUT_BOUND + Q);
  compress_polynomial(message, v, COMPRESSION(1));
}
