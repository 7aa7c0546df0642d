/* Expected: CURVE9767_INVALID_KEY (4) twice. */
#include <curve9767.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  uint8_t seed[32] = {1}, good[64], bad[64], secret[32];
  curve9767_signing_key key, damaged;
  curve9767_ecdh_key erased;
  if (curve9767_signing_keygen(&key, seed, 32) || curve9767_sign(good, &key, "m", 1, NULL, 0))
    return 1;

  /* One nonce under two challenges: the secret is (d1 - d2) / (e1 - e2). */
  damaged = key;
  memset(damaged.public_key, 0, 32);
  int status = curve9767_sign(bad, &damaged, "m", 1, NULL, 0);
  printf("damaged key: status %d, same nonce %d\n", status, !memcmp(good, bad, 32));

  memset(&erased, 0xff, sizeof erased);
  printf("erased key: status %d\n", curve9767_ecdh(secret, 32, &erased, key.public_key));
}
