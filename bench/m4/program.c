/* The calls that bench/m4 measures. Each lies between two calls of `mark`. */
#include <curve9767.h>

__attribute__((noipa)) void mark(void) { __asm__ volatile(""); }

/* Ends QEMU, by semihosting. */
static void leave(int failed) {
  enum { EXIT = 0x18, FINISHED = 0x20026 };
  register int operation __asm__("r0") = EXIT, reason __asm__("r1") = failed ? 0 : FINISHED;
  __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(reason));
}

#define MEASURED(call) (mark(), failed |= (call), mark())

int main(void) {
  static curve9767_ecdh_key own;
  static curve9767_signing_key signer;
  uint8_t seed[32], secret[32], signature[64];
  int failed = 0;
  for (uint8_t round = 0; round < ROUNDS; round++) {
    curve9767_sha3_256(seed, &round, 1);
    failed |= curve9767_signing_keygen(&signer, seed, 16);
    MEASURED(curve9767_ecdh_keygen(&own, seed, sizeof seed));
    MEASURED(curve9767_ecdh(secret, sizeof secret, &own, signer.public_key));
    MEASURED(curve9767_sign_digest(signature, &signer, CURVE9767_SHA3_256, seed, 32, NULL, 0));
    MEASURED(curve9767_verify_digest(signature, signer.public_key, CURVE9767_SHA3_256, seed, 32));
  }
  leave(failed);
}
