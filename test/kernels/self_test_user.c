/* Uses each module of the C library, and prints every status with the start of its output. */
#include "../../native/include/curve9767.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifndef THREAD_COUNT
#define THREAD_COUNT 0
#endif

enum { BATCH_COUNT = 16, SEED_BYTES = 32 };

static void print_result(const char *name, curve9767_status status, const void *output) {
  const uint8_t *bytes = output;
  printf("%s status %d %02x%02x%02x%02x\n", name, status, bytes[0], bytes[1], bytes[2], bytes[3]);
}

/* Returns nullptr if the first calls of two modules succeed. */
static void *seal_message(void *seed) {
  curve9767_ecdh_key key;
  uint8_t sealed[CURVE9767_SEAL_OVERHEAD];
  const bool has_failed = curve9767_ecdh_keygen(&key, seed, SEED_BYTES) ||
                          curve9767_seal(sealed, nullptr, 0, key.public_key, nullptr, seed);
  return has_failed ? seed : nullptr;
}

static bool run_threads(uint8_t *seed) {
  pthread_t threads[THREAD_COUNT + 1];
  for (int i = 0; i < THREAD_COUNT; i++) {
    if (pthread_create(&threads[i], nullptr, seal_message, seed)) return false;
  }
  for (int i = 0; i < THREAD_COUNT; i++) {
    void *failure = nullptr;
    if (pthread_join(threads[i], &failure) || failure) return false;
  }
  return true;
}

int main(void) {
  static uint8_t seeds[BATCH_COUNT * SEED_BYTES];
  static curve9767_ecdh_key keys[BATCH_COUNT];
  static curve9767_signing_key signer;
  static curve9767_noise session;
  uint8_t output[CURVE9767_SIGNATURE_BYTES];
  for (size_t i = 0; i < sizeof seeds; i++) seeds[i] = (uint8_t)(i % 251);
  if (setvbuf(stdout, nullptr, _IONBF, 0) || !run_threads(seeds)) return 1;

  print_result("keygen", curve9767_signing_keygen(&signer, seeds, SEED_BYTES), signer.public_key);
  print_result("keygen_many", curve9767_ecdh_keygen_many(keys, seeds, SEED_BYTES, BATCH_COUNT),
               keys[BATCH_COUNT - 1].public_key);
  print_result("seal", curve9767_seal(output, "text", 4, keys[0].public_key, nullptr, seeds),
               output);
  print_result("sign", curve9767_sign(output, &signer, "text", 4, nullptr, 0), output);
  print_result("noise", curve9767_noise_initiator(&session, "NN", nullptr), &session);
  curve9767_sha256(output, "text", 4);
  curve9767_sha3_256(output, "text", 4);
  const char *failure = curve9767_self_test_failure();
  printf("failure: %s\n", failure ? failure : "none");
  return 0;
}
