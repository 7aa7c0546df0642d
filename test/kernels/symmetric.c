/* Prints what the symmetric kernels give with ROW_WAYS lanes of plain vectors, which any CPU runs.
 * Lines are "poly KEY MESSAGE TAG", "aead KEY NONCE AAD TEXT SEALED" and "sha256 TEXT DIGEST". */
#define WAYS ROW_WAYS
#include "../../native/src/symmetric/aead.h"
#include "../../native/src/symmetric/sha256.h"
#include "../support/native/program.h"

static void print(const void *bytes, size_t size) {
  putchar(' ');
  for (size_t i = 0; i < size; i++) printf("%02x", ((const uint8_t *)bytes)[i]);
}

/* No cipher's key can be chosen to reach these: the largest limbs, and sums from p - 3 to p + 4. */
static void poly_case(uint32_t r_word, uint32_t s_word, size_t blocks, uint8_t first) {
  _Alignas(4) uint8_t queue[POLY_GROUP + 40 * POLY_BLOCK] = {0};
  uint32_t r[4] = {r_word}, tag[4] = {s_word, s_word, s_word, s_word};
  poly1305 mac;
  if (r_word > 1) r[1] = r[2] = r[3] = r_word;
  printf("poly"), print(r, sizeof r), print(tag, sizeof tag);
  poly_clamp(r);
  uint8_t *message = queue + poly_start(&mac, r, blocks), *end = message + POLY_BLOCK * blocks;
  memset(message, 0xff, POLY_BLOCK * blocks), message[0] = first;
  for (uint8_t *group = queue; group < end; group += POLY_GROUP) poly_group(&mac, group);
  poly_finish(tag, &mac);
  print(message, POLY_BLOCK * blocks), print(tag, sizeof tag), puts("");
}

static void aead_case(size_t aad_length, size_t length) {
  static uint8_t given[44 + 4200], sealed[4200];
  random_bytes(given, sizeof given);
  const source aad = source_of(given + 50, aad_length, 0), text = source_of(given + 45, length, 0);
  const call c = {.output = {sealed, 0}, .output_length = length + AEAD_TAG_BYTES};
  aead_seal(&c, &(aead_message){given, given + 32, &aad, &text, 0, 0, length});
  printf("aead"), print(given, 32), print(given + 32, 12), print(aad.bytes, aad_length);
  print(text.bytes, length), print(sealed, c.output_length), puts("");
}

static void sha256_case(size_t length) {
  uint8_t texts[WAYS][130], digests[WAYS][SHA256_BYTES];
  const strings input = EACH(texts), output = EACH(digests);
  sha256 hash;
  random_bytes(texts[0], sizeof texts);
  sha256_start(&hash, 0), sha256_update(&hash, &input, length);
  sha256_finish(&hash, &output, SHA256_BYTES);
  FOR_WAYS(w) printf("sha256"), print(texts[w], length), print(digests[w], SHA256_BYTES), puts("");
}

MAIN {
  for (size_t blocks = 1; blocks <= 40; blocks++) {
    poly_case(~0u, ~0u, blocks, 0xff), poly_case(0, ~0u, blocks, 0xff);
  }
  for (unsigned first = 0xf8; first <= 0xff; first++) {
    poly_case(1, 0, 2, (uint8_t)first), poly_case(1, ~0u, 2, (uint8_t)first);
  }
  for (size_t length = 0; length < 4100; length += length < 300 ? 1 : 29) {
    aead_case(length * 5 % (length % 7 ? 200 : 2500), length);
  }
  for (size_t length = 0; length <= 130; length++) sha256_case(length);
  return fflush(stdout);
}
