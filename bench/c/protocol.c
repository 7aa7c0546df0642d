/* Times the calls of curve9767.h on the back end that is named, or lists those that can run. */
#include "clock.h"

#include "../../native/include/curve9767.h"
#include "../../native/src/modules/curve9767/public/seal.h"
#include <stdlib.h>
#include <string.h>

enum { POOL = 64 };
#define ITEM (turn % POOL)
#define MUST(call) ((call) == CURVE9767_OK ? (void)0 : abort())

static const backend *chosen;
const backend *c9767_get_default_backend(const module_entry *m, bool for_batches) {
  (void)for_batches;
  return m == &MODULE ? chosen : c9767_find_best_backend(m, c9767_get_cpu_features());
}

const char *c9767_get_self_test_failure(void) { return NULL; }

static uint8_t seeds[POOL][32], peers[POOL][32], signatures[POOL][64];
static uint8_t secrets[POOL][32], valid[POOL], message[48];
static curve9767_ecdh_key own;
static curve9767_signing_key keys[POOL];
static curve9767_scalar scalars[POOL];
static curve9767_point p;

#define DIGESTS(first) CURVE9767_SHA256, first, 32

static void time_all(void) {
  curve9767_hasher random;
  double now = nanoseconds();
  curve9767_hasher_init(&random);
  curve9767_hasher_update(&random, &now, sizeof now);
  curve9767_hasher_shake256(&random, seeds[0], sizeof seeds);
  MUST(curve9767_ecdh_keygen(&own, seeds[0], 32));
  MUST(curve9767_signing_keygen_many(keys, seeds[0], 32, POOL));
  MUST(curve9767_sign_digest_many(signatures[0], keys, POOL, DIGESTS(seeds[0]), NULL, 0, POOL));
  for (size_t i = 0; i < POOL; i++) {
    memcpy(peers[i], keys[i].public_key, 32);
    curve9767_scalar_reduce(&scalars[i], seeds[i], 32);
  }

  TIME("Hash 48 bytes to a point", 1, curve9767_hash_to_curve_raw(&p, message, sizeof message));
  TIME("Point times a scalar", 1, MUST(curve9767_point_multiply(&p, &p, &scalars[ITEM])));
  TIME("Generator times a scalar", 1, MUST(curve9767_base_multiply(&p, &scalars[ITEM])));
  TIME("Key generation", 1, MUST(curve9767_ecdh_keygen(&own, seeds[ITEM], 32)));
  TIME("ECDH", 1, MUST(curve9767_ecdh(secrets[0], 32, &own, peers[ITEM])));
  TIME("Sign", 1,
       MUST(curve9767_sign_digest(signatures[ITEM], &keys[ITEM], DIGESTS(seeds[ITEM]), NULL, 0)));
  call check = {.count = 1,
                .inputs = {KEYS(keys, 1)},
                .output = COLUMN(signatures, 64),
                .output_length = 64,
                .valid = COLUMN(valid, 1)};
  TIME("Check a key, as part of signing", 1, run_pass(refuse_damaged, &check, KIND_SIGNING));
  TIME("Verify", 1,
       MUST(curve9767_verify_digest(signatures[ITEM], peers[ITEM], DIGESTS(seeds[ITEM]))));
  TIME("Key generation, 64 at once", POOL,
       MUST(curve9767_signing_keygen_many(keys, seeds[0], 32, POOL)));
  TIME("ECDH, 64 at once", POOL,
       MUST(curve9767_ecdh_many(secrets[0], 32, valid, &own, 1, peers[0], POOL)));
  TIME("Sign, 64 at once", POOL,
       MUST(curve9767_sign_digest_many(signatures[0], keys, POOL, DIGESTS(seeds[0]), NULL, 0,
                                       POOL)));
  TIME("Verify, 64 at once", POOL,
       MUST(curve9767_verify_digest_many(valid, signatures[0], peers[0], DIGESTS(seeds[0]), POOL)));
}

int main(int count, char **arguments) {
  for (chosen = MODULE.backends; chosen < MODULE.backends + MODULE.backend_count; chosen++) {
    if (c9767_find_missing_feature(chosen, c9767_get_cpu_features())) continue;
    if (count < 2) puts(chosen->name);
    if (count >= 2 && !strcmp(arguments[1], chosen->name)) time_all();
  }
}
