/** @file
 * curve9767: encryption, sessions, signatures, ECDH and the group, on Thomas Pornin's Curve9767.
 *
 * The library is unaudited. It allocates nothing, does no I/O and takes all randomness from the
 * caller. Calls are thread-safe. Secrets decide no branch and no address, and each call wipes the
 * stack that it used. Inputs must not change during a call, and outputs must not be read before it
 * returns: decryption writes its output first, and clears it if the tag is wrong.
 *
 * An output may have the same address as an input, so every function works in place. Any other
 * overlap gives the same result as separate buffers do, or CURVE9767_INVALID_ARGUMENT with the
 * buffers unchanged. That status is also for two outputs that overlap, of which a context or a
 * session is one, for NULL with a length other than 0, and for a length past its limit or above
 * PTRDIFF_MAX.
 *
 * On any status but CURVE9767_OK the output is all zeros, also where it lies over an input. It is
 * unchanged only if the overlap or its own length was rejected.
 *
 * SPDX-License-Identifier: MIT */
#ifndef CURVE9767_H
#define CURVE9767_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CURVE9767_VERSION_MAJOR 0
#define CURVE9767_VERSION_MINOR 3
#define CURVE9767_VERSION_PATCH 0
#define CURVE9767_VERSION_STRING "0.3.0"
/** For comparisons in #if: version 1.2.3 is 10203. */
#define CURVE9767_VERSION_NUMBER                                                                   \
  (CURVE9767_VERSION_MAJOR * 10000 + CURVE9767_VERSION_MINOR * 100 + CURVE9767_VERSION_PATCH)

#define CURVE9767_MIN_SEED_BYTES 16
#define CURVE9767_PUBLIC_KEY_BYTES 32
#define CURVE9767_UNSEALED_KEY_BYTES 96
#define CURVE9767_SIGNATURE_BYTES 64
#define CURVE9767_MAX_SECRET_BYTES 65536
#define CURVE9767_MAX_TAG_BYTES 255
/* The longest `info` or `extra` of a batch, and `context` of an export, that an output may overlap.
 * A call copies such an input, and the keys and digests that it overwrites, to the stack. */
#define CURVE9767_MAX_OVERLAP_BYTES 1024

/* The most stack that a call takes on a host, on any back end, and that a `_many` call takes. Tests
 * measure every function, as gcc and clang build it at -O2 for Linux on x86-64 and gcc for arm64.
 * Leave more for signal handlers and the dynamic linker. Where objects are not ELF, as on macOS, a
 * batch on AVX-512 wipes about 71 KiB. For bare metal, see docs/embedded.md. */
#define CURVE9767_STACK_BYTES (17 * 1024)
#define CURVE9767_BATCH_STACK_BYTES (48 * 1024)

typedef enum {
  CURVE9767_OK = 0,
  CURVE9767_INVALID_ARGUMENT, /* a pointer, a length, an overlap or a hash function */
  CURVE9767_INVALID_POINT,
  CURVE9767_INVALID_SCALAR,
  CURVE9767_INVALID_KEY, /* damaged, wiped or of the other kind, or a blank seed */
  CURVE9767_INVALID_SIGNATURE,
  CURVE9767_NOT_EQUAL,
  CURVE9767_DECRYPTION_FAILED, /* a wrong key, tag, length or option; the cause is not reported */
  CURVE9767_INVALID_STATE,     /* uninitialised, wiped, copied, exhausted or called out of order */
  CURVE9767_UNTRUSTED_PEER,
  CURVE9767_SELF_TEST_FAILED, /* on a host, no back end computes its known answers */
  CURVE9767_INVALID_IMAGE,    /* an unknown format, or an image that is longer than its slot */
  CURVE9767_WRONG_PRODUCT,    /* an authentic image for another product */
  CURVE9767_ROLLBACK          /* an authentic image whose version is below the minimum */
} curve9767_status;

/** The return type of a function that can fail. GCC and Clang warn if the status is ignored. */
#if defined(__GNUC__) || defined(__clang__)
#define CURVE9767_FALLIBLE __attribute__((warn_unused_result)) curve9767_status
#else
#define CURVE9767_FALLIBLE curve9767_status
#endif

/**
 * Returns a static, NUL-terminated description of a status.
 *
 * @param[in] status  Any value.
 */
const char *curve9767_status_to_string(curve9767_status status);

/** Returns the name of the back end in use: "avx512", "avx2", "neon", "portable", "armv6m", or with
 * the DSP instructions "armv7em". It is "none" if every back end fails its self-test. */
const char *curve9767_backend(void);

/** Returns a static message that names the first self-test that has failed, or NULL. On a host, a
 * back end must compute known answers before its first use, or the next one is tried. If none
 * passes, calls return CURVE9767_SELF_TEST_FAILED, and those that return no status trap. */
const char *curve9767_self_test_failure(void);

/**
 * Zeroes memory in a way that the compiler cannot remove. Use it on keys, seeds and secrets.
 *
 * @param[out] memory  `length` bytes.
 * @param[in]  length  Any length.
 */
void curve9767_wipe(void *memory, size_t length);

/**
 * Compares two buffers in constant time.
 *
 * @param[in] a       `length` bytes.
 * @param[in] b       `length` bytes.
 * @param[in] length  Any length.
 * @return CURVE9767_OK if they are equal, and otherwise CURVE9767_NOT_EQUAL.
 */
CURVE9767_FALLIBLE curve9767_compare(const void *a, const void *b, size_t length);

/* ---- A deterministic generator, for a device whose hardware generator is weak or absent ---- */

/** HKDF-SHA256 with a ratchet: a captured state reveals no earlier output. Outputs are
 * unpredictable if either the secret or the entropy is. A copy at another address gets
 * CURVE9767_INVALID_STATE. A state that is saved and restored, or inherited by a fork, cannot be
 * detected and repeats its outputs. One thread uses it at a time, and curve9767_wipe ends it. */
typedef struct {
  uint8_t opaque[40];
} curve9767_rng;

/**
 * Starts the generator, once after each reset. Store the new boot count before the first output.
 *
 * @param[out] rng             The state.
 * @param[in]  secret          32 random bytes that are unique to the device.
 * @param[in]  boot_count      A value that the device has never used, below 0xffffffff.
 * @param[in]  entropy         `entropy_length` bytes of any quality, or NULL for none.
 * @param[in]  entropy_length  Any length.
 * @return CURVE9767_INVALID_KEY for a blank secret.
 */
CURVE9767_FALLIBLE curve9767_rng_init(curve9767_rng *rng, const uint8_t secret[32],
                                      uint32_t boot_count, const void *entropy,
                                      size_t entropy_length);

/**
 * Mixes entropy into the state. Predictable bytes do not weaken it.
 *
 * @param[in,out] rng      The state.
 * @param[in]     entropy  `length` bytes of any quality.
 * @param[in]     length   Any length.
 */
CURVE9767_FALLIBLE curve9767_rng_add_entropy(curve9767_rng *rng, const void *entropy,
                                             size_t length);

/**
 * Generates bytes for a seed or for the `random` of another call, and advances the state.
 *
 * @param[in,out] rng     The state.
 * @param[out]    output  `length` bytes.
 * @param[in]     length  1 to CURVE9767_MAX_HKDF_BYTES.
 */
CURVE9767_FALLIBLE curve9767_rng_generate(curve9767_rng *rng, void *output, size_t length);

/* ---- Keys ----
 *
 * Do not use one seed for both kinds of key. A seed or `random` is blank if it is all 0x00, as a
 * failed generator leaves it, or all 0xff, as erased flash is, and gets CURVE9767_INVALID_KEY. */

/** A secret key. Only `public_key` is for the caller to read. A key may be copied or stored whole.
 * `seal` is a secret checksum: a modified key gets CURVE9767_INVALID_KEY wherever it is used. That
 * detects corruption, but not an attacker who can write to the key. */
typedef struct {
  uint8_t secret[64], public_key[CURVE9767_PUBLIC_KEY_BYTES], seal[16];
} curve9767_ecdh_key;

typedef struct {
  uint8_t secret[64], public_key[CURVE9767_PUBLIC_KEY_BYTES], seal[16];
} curve9767_signing_key;

/**
 * Derives a key pair for key exchange, encryption and sessions.
 *
 * @param[out] key          The key pair.
 * @param[in]  seed         `seed_length` random bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 */
CURVE9767_FALLIBLE curve9767_ecdh_keygen(curve9767_ecdh_key *key, const uint8_t *seed,
                                         size_t seed_length);

/**
 * Derives a key pair for signatures.
 *
 * @param[out] key          The key pair.
 * @param[in]  seed         `seed_length` random bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 */
CURVE9767_FALLIBLE curve9767_signing_keygen(curve9767_signing_key *key, const uint8_t *seed,
                                            size_t seed_length);

/**
 * Derives an ECDH key without the cost of its public key. The result is valid for curve9767_ecdh,
 * but not for curve9767_derive_key.
 *
 * @param[out] key          The key, with zeros as its public key.
 * @param[in]  seed         `seed_length` random bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 */
CURVE9767_FALLIBLE curve9767_ecdh_load(curve9767_ecdh_key *key, const uint8_t *seed,
                                       size_t seed_length);

/**
 * Converts an ECDH key that version 0.1 stored. A key from curve9767_ecdh_load has no public key,
 * so its secret is not checked.
 *
 * @param[out] key     The key pair.
 * @param[in]  stored  The CURVE9767_UNSEALED_KEY_BYTES of the old struct, which may be at the start
 *                     of `key`.
 * @return CURVE9767_INVALID_KEY if the public key does not match the secret, or a part is blank.
 */
CURVE9767_FALLIBLE curve9767_ecdh_migrate(curve9767_ecdh_key *key, const uint8_t stored[96]);

/**
 * Converts a signing key that version 0.1 stored.
 *
 * @param[out] key     The key pair.
 * @param[in]  stored  The CURVE9767_UNSEALED_KEY_BYTES of the old struct, which may be at the start
 *                     of `key`.
 * @return CURVE9767_INVALID_KEY if the public key does not match the secret, or a part is blank.
 */
CURVE9767_FALLIBLE curve9767_signing_migrate(curve9767_signing_key *key, const uint8_t stored[96]);

/**
 * Validates a public key.
 *
 * @param[in] public_key  32 bytes.
 * @return CURVE9767_OK or CURVE9767_INVALID_POINT.
 */
CURVE9767_FALLIBLE curve9767_check_public_key(const uint8_t public_key[32]);

/* ---- Key exchange ---- */

/**
 * Derives a shared key that binds both public keys, the length and `info`. New protocols should use
 * this function.
 *
 * @param[out] derived      `length` bytes.
 * @param[in]  length       1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key          The caller's key pair.
 * @param[in]  peer         The peer's 32-byte public key.
 * @param[in]  info         `info_length` bytes that name the purpose.
 * @param[in]  info_length  Any length.
 */
CURVE9767_FALLIBLE curve9767_derive_key(uint8_t *derived, size_t length,
                                        const curve9767_ecdh_key *key, const uint8_t peer[32],
                                        const void *info, size_t info_length);

/**
 * Computes the paper's shared secret.
 *
 * @param[out] secret  `length` bytes.
 * @param[in]  length  1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key     The caller's key pair.
 * @param[in]  peer    The peer's 32-byte public key.
 */
CURVE9767_FALLIBLE curve9767_ecdh(uint8_t *secret, size_t length, const curve9767_ecdh_key *key,
                                  const uint8_t peer[32]);

/**
 * As curve9767_ecdh, but an invalid peer gets CURVE9767_OK and a secret that it cannot compute.
 *
 * @param[out] secret  `length` bytes.
 * @param[in]  length  1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key     The caller's key pair.
 * @param[in]  peer    The peer's 32-byte public key.
 */
CURVE9767_FALLIBLE curve9767_ecdh_implicit(uint8_t *secret, size_t length,
                                           const curve9767_ecdh_key *key, const uint8_t peer[32]);

/* ---- Prepared keys ----
 *
 * With a peer's tables, an exchange gives the same bytes for the cost of key generation. They hold
 * nothing secret, and may be copied, or stored in flash. Tables that are zeroed, erased, damaged or
 * of another layout get CURVE9767_INVALID_KEY. That stops accidents, and not somebody who can write
 * to them. Their size follows the library's: the CMake target defines one of these names, and other
 * builds must, unless theirs is the default. */

#if defined(CURVE9767_TABLE_SMALL)
#define CURVE9767_COMBS 1
#elif defined(CURVE9767_TABLE_MEDIUM)
#define CURVE9767_COMBS 3
#elif defined(CURVE9767_TABLE_LARGE) || defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define CURVE9767_COMBS 7
#else
#define CURVE9767_COMBS 3
#endif
#define CURVE9767_COMB_BYTES 2560

/** A peer's precomputed tables. Only `public_key` is for the caller to read. */
typedef struct {
  uint32_t header, checksum[4];
  uint8_t public_key[CURVE9767_PUBLIC_KEY_BYTES], tables[CURVE9767_COMBS * CURVE9767_COMB_BYTES];
} curve9767_prepared_key;

/** Returns the size of curve9767_prepared_key in the build of the library. */
size_t curve9767_prepared_key_size(void);

/**
 * Computes a peer's tables.
 *
 * @param[out] prepared  The tables.
 * @param[in]  peer      The peer's 32-byte public key.
 * @return CURVE9767_INVALID_ARGUMENT, with nothing written, if the struct is smaller than the
 * library requires.
 */
CURVE9767_FALLIBLE curve9767_ecdh_prepare(curve9767_prepared_key *prepared, const uint8_t peer[32]);

static inline CURVE9767_FALLIBLE curve9767_prepare_if_room_(curve9767_prepared_key *prepared,
                                                            const uint8_t peer[32]) {
  if (sizeof *prepared < curve9767_prepared_key_size()) return CURVE9767_INVALID_ARGUMENT;
  return curve9767_ecdh_prepare(prepared, peer);
}
#define curve9767_ecdh_prepare(prepared, peer) curve9767_prepare_if_room_(prepared, peer)

/**
 * As curve9767_ecdh, with a prepared key.
 *
 * @param[out] secret  `length` bytes.
 * @param[in]  length  1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key     The caller's key pair.
 * @param[in]  peer    The peer's tables.
 */
CURVE9767_FALLIBLE curve9767_ecdh_prepared(uint8_t *secret, size_t length,
                                           const curve9767_ecdh_key *key,
                                           const curve9767_prepared_key *peer);

/**
 * As curve9767_derive_key, with a prepared key.
 *
 * @param[out] derived      `length` bytes.
 * @param[in]  length       1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key          The caller's key pair.
 * @param[in]  peer         The peer's tables.
 * @param[in]  info         `info_length` bytes that name the purpose.
 * @param[in]  info_length  Any length.
 */
CURVE9767_FALLIBLE curve9767_derive_key_prepared(uint8_t *derived, size_t length,
                                                 const curve9767_ecdh_key *key,
                                                 const curve9767_prepared_key *peer,
                                                 const void *info, size_t info_length);

/* ---- Encryption to a public key: HPKE (RFC 9180). See docs/encryption.md. ---- */

/** The bytes that a sealed message, and a message of a context, add to their plaintext. */
#define CURVE9767_SEAL_OVERHEAD 48
#define CURVE9767_TAG_BYTES 16
/** A longer plaintext gets CURVE9767_INVALID_ARGUMENT, and the output is unchanged. */
#define CURVE9767_MAX_PLAINTEXT_BYTES (64 * 0xffffffffull)
#define CURVE9767_MAX_EXPORT_BYTES 8160

/** The sender and the recipient must pass equal options. Zero the struct first. A PSK has at least
 * 32 random bytes, and requires an ID of at least 1 byte. A blank PSK gets
 * CURVE9767_INVALID_KEY. */
typedef struct {
  const void *info;
  size_t info_length;
  const void *aad;
  size_t aad_length;
  const void *psk;
  size_t psk_length;
  const void *psk_id;
  size_t psk_id_length;
} curve9767_seal_options;

/**
 * Encrypts one message to a public key.
 *
 * @param[out] sealed     `length` + CURVE9767_SEAL_OVERHEAD bytes.
 * @param[in]  plaintext  `length` bytes.
 * @param[in]  length     At most CURVE9767_MAX_PLAINTEXT_BYTES.
 * @param[in]  peer       The peer's 32-byte public key.
 * @param[in]  options    The options, or NULL for none.
 * @param[in]  random     32 random bytes. If they repeat, an observer who does not know them learns
 *                        only whether two messages are equal.
 */
CURVE9767_FALLIBLE curve9767_seal(uint8_t *sealed, const void *plaintext, size_t length,
                                  const uint8_t peer[32], const curve9767_seal_options *options,
                                  const uint8_t random[32]);

/**
 * As curve9767_seal, with a prepared key.
 *
 * @param[out] sealed     `length` + CURVE9767_SEAL_OVERHEAD bytes.
 * @param[in]  plaintext  `length` bytes.
 * @param[in]  length     At most CURVE9767_MAX_PLAINTEXT_BYTES.
 * @param[in]  peer       The peer's tables.
 * @param[in]  options    The options, or NULL for none.
 * @param[in]  random     32 random bytes. If they repeat, an observer who does not know them learns
 *                        only whether two messages are equal.
 */
CURVE9767_FALLIBLE curve9767_seal_prepared(uint8_t *sealed, const void *plaintext, size_t length,
                                           const curve9767_prepared_key *peer,
                                           const curve9767_seal_options *options,
                                           const uint8_t random[32]);

/**
 * Decrypts a sealed message.
 *
 * @param[out] plaintext      `sealed_length` - CURVE9767_SEAL_OVERHEAD bytes.
 * @param[in]  sealed         `sealed_length` bytes.
 * @param[in]  sealed_length  At least CURVE9767_SEAL_OVERHEAD.
 * @param[in]  key            The recipient's key pair, with its public key.
 * @param[in]  options        The options, or NULL for none.
 * @return CURVE9767_DECRYPTION_FAILED if the message is not authentic.
 */
CURVE9767_FALLIBLE curve9767_open(uint8_t *plaintext, const uint8_t *sealed, size_t sealed_length,
                                  const curve9767_ecdh_key *key,
                                  const curve9767_seal_options *options);

/** A context encrypts an ordered sequence of messages after one exchange. A copy would repeat
 * nonces, so a context at another address gets CURVE9767_INVALID_STATE. One that is saved and
 * restored, or inherited by a fork, cannot be detected: never do either. One thread uses it at a
 * time, and curve9767_wipe ends it. */
typedef struct {
  uint8_t opaque[92];
} curve9767_sender;

typedef struct {
  uint8_t opaque[92];
} curve9767_recipient;

/**
 * Starts a sender's context.
 *
 * @param[out] sender   The context.
 * @param[out] enc      32 bytes to send to the recipient.
 * @param[in]  peer     The peer's 32-byte public key.
 * @param[in]  options  The options, without `aad`, or NULL for none.
 * @param[in]  random   32 random bytes. They must never repeat, as they determine the keys and
 *                      nonces.
 */
CURVE9767_FALLIBLE curve9767_sender_init(curve9767_sender *sender, uint8_t enc[32],
                                         const uint8_t peer[32],
                                         const curve9767_seal_options *options,
                                         const uint8_t random[32]);

/**
 * As curve9767_sender_init, with a prepared key.
 *
 * @param[out] sender   The context.
 * @param[out] enc      32 bytes to send to the recipient.
 * @param[in]  peer     The peer's tables.
 * @param[in]  options  The options, without `aad`, or NULL for none.
 * @param[in]  random   32 random bytes. They must never repeat, as they determine the keys and
 *                      nonces.
 */
CURVE9767_FALLIBLE curve9767_sender_init_prepared(curve9767_sender *sender, uint8_t enc[32],
                                                  const curve9767_prepared_key *peer,
                                                  const curve9767_seal_options *options,
                                                  const uint8_t random[32]);

/**
 * Starts a recipient's context.
 *
 * @param[out] recipient  The context.
 * @param[in]  enc        The 32 bytes from the sender.
 * @param[in]  key        The recipient's key pair, with its public key.
 * @param[in]  options    The options, without `aad`, or NULL for none.
 */
CURVE9767_FALLIBLE curve9767_recipient_init(curve9767_recipient *recipient, const uint8_t enc[32],
                                            const curve9767_ecdh_key *key,
                                            const curve9767_seal_options *options);

/**
 * Encrypts the next message. A failure leaves the context unchanged.
 *
 * @param[in,out] sender      The context.
 * @param[out]    ciphertext  `length` + CURVE9767_TAG_BYTES bytes.
 * @param[in]     plaintext   `length` bytes.
 * @param[in]     length      At most CURVE9767_MAX_PLAINTEXT_BYTES.
 * @param[in]     aad         `aad_length` bytes that are authenticated but not encrypted.
 * @param[in]     aad_length  Any length.
 */
CURVE9767_FALLIBLE curve9767_sender_seal(curve9767_sender *sender, uint8_t *ciphertext,
                                         const void *plaintext, size_t length, const void *aad,
                                         size_t aad_length);

/**
 * Decrypts the next message. A failure leaves the context unchanged.
 *
 * @param[in,out] recipient          The context.
 * @param[out]    plaintext          `ciphertext_length` - CURVE9767_TAG_BYTES bytes.
 * @param[in]     ciphertext         `ciphertext_length` bytes.
 * @param[in]     ciphertext_length  At least CURVE9767_TAG_BYTES.
 * @param[in]     aad                `aad_length` bytes that are authenticated but not encrypted.
 * @param[in]     aad_length         Any length.
 * @return CURVE9767_DECRYPTION_FAILED if the message is not authentic.
 */
CURVE9767_FALLIBLE curve9767_recipient_open(curve9767_recipient *recipient, uint8_t *plaintext,
                                            const uint8_t *ciphertext, size_t ciphertext_length,
                                            const void *aad, size_t aad_length);

/**
 * Derives a secret that the recipient also gets, for the same `context` and `length`.
 *
 * @param[in]  sender          The context.
 * @param[out] secret          `length` bytes.
 * @param[in]  length          At most CURVE9767_MAX_EXPORT_BYTES.
 * @param[in]  context         `context_length` bytes that name the purpose.
 * @param[in]  context_length  Any length.
 */
CURVE9767_FALLIBLE curve9767_sender_export(const curve9767_sender *sender, uint8_t *secret,
                                           size_t length, const void *context,
                                           size_t context_length);

/**
 * The recipient's side of curve9767_sender_export.
 *
 * @param[in]  recipient       The context.
 * @param[out] secret          `length` bytes.
 * @param[in]  length          At most CURVE9767_MAX_EXPORT_BYTES.
 * @param[in]  context         `context_length` bytes that name the purpose.
 * @param[in]  context_length  Any length.
 */
CURVE9767_FALLIBLE curve9767_recipient_export(const curve9767_recipient *recipient, uint8_t *secret,
                                              size_t length, const void *context,
                                              size_t context_length);

/* ---- Post-quantum encryption: HPKE over ML-KEM-768 and Curve9767 ----
 *
 * The messages are those of hpke(mlkem768Curve9767) in the npm package. Both structs have a version
 * and a checksum, and may be copied, or stored in flash. One that is damaged, erased, misaligned or
 * of another layout gets CURVE9767_INVALID_KEY. */

#define CURVE9767_HYBRID_PUBLIC_KEY_BYTES 1216
#define CURVE9767_HYBRID_SEAL_OVERHEAD 1136
#define CURVE9767_HYBRID_TABLE_BYTES 6176
/** As CURVE9767_STACK_BYTES, for these functions. */
#define CURVE9767_HYBRID_STACK_BYTES (19 * 1024)

/** An expanded key pair. Only `public_key` is for the caller to read. Its seed is smaller to store.
 */
typedef struct {
  uint32_t header, checksum[4];
  curve9767_ecdh_key curve;
  uint8_t public_key[CURVE9767_HYBRID_PUBLIC_KEY_BYTES], secret[1184];
  uint8_t table[CURVE9767_HYBRID_TABLE_BYTES];
} curve9767_hybrid_key;

/** A peer's precomputed tables. Only `public_key` is for the caller to read. */
typedef struct {
  uint32_t header, checksum[4];
  uint8_t public_key[CURVE9767_HYBRID_PUBLIC_KEY_BYTES], table[CURVE9767_HYBRID_TABLE_BYTES];
  curve9767_prepared_key curve;
} curve9767_hybrid_prepared_key;

/**
 * Derives a key pair. Its time depends on the public key, and on nothing secret.
 *
 * @param[out] key   The key pair.
 * @param[in]  seed  32 random bytes, which are the secret key.
 */
CURVE9767_FALLIBLE curve9767_hybrid_keygen(curve9767_hybrid_key *key, const uint8_t seed[32]);

/**
 * Computes a peer's tables.
 *
 * @param[out] prepared    The tables.
 * @param[in]  public_key  CURVE9767_HYBRID_PUBLIC_KEY_BYTES bytes.
 * @return CURVE9767_INVALID_POINT for a coefficient past the modulus or an invalid curve key.
 * CURVE9767_INVALID_ARGUMENT, with nothing written, if the struct is smaller than the library
 * requires.
 */
CURVE9767_FALLIBLE curve9767_hybrid_prepare(curve9767_hybrid_prepared_key *prepared,
                                            const uint8_t *public_key);

static inline CURVE9767_FALLIBLE
curve9767_hybrid_prepare_checked_(curve9767_hybrid_prepared_key *prepared,
                                  const uint8_t *public_key) {
  if (sizeof prepared->curve < curve9767_prepared_key_size()) return CURVE9767_INVALID_ARGUMENT;
  return curve9767_hybrid_prepare(prepared, public_key);
}
#define curve9767_hybrid_prepare(prepared, public_key)                                             \
  curve9767_hybrid_prepare_checked_(prepared, public_key)

/**
 * As curve9767_seal, to a hybrid key.
 *
 * @param[out] sealed     `length` + CURVE9767_HYBRID_SEAL_OVERHEAD bytes.
 * @param[in]  plaintext  `length` bytes.
 * @param[in]  length     At most CURVE9767_MAX_PLAINTEXT_BYTES.
 * @param[in]  peer       CURVE9767_HYBRID_PUBLIC_KEY_BYTES bytes.
 * @param[in]  options    The options, or NULL for none.
 * @param[in]  random     32 random bytes, as for curve9767_seal.
 * @return CURVE9767_INVALID_POINT for a coefficient past the modulus or an invalid curve key.
 */
CURVE9767_FALLIBLE curve9767_hybrid_seal(uint8_t *sealed, const void *plaintext, size_t length,
                                         const uint8_t *peer, const curve9767_seal_options *options,
                                         const uint8_t random[32]);

/**
 * As curve9767_hybrid_seal, with a prepared key. It takes less than half the cycles, and less
 * stack.
 *
 * @param[out] sealed     `length` + CURVE9767_HYBRID_SEAL_OVERHEAD bytes.
 * @param[in]  plaintext  `length` bytes.
 * @param[in]  length     At most CURVE9767_MAX_PLAINTEXT_BYTES.
 * @param[in]  peer       The peer's tables.
 * @param[in]  options    The options, or NULL for none.
 * @param[in]  random     32 random bytes, as for curve9767_seal.
 */
CURVE9767_FALLIBLE curve9767_hybrid_seal_prepared(uint8_t *sealed, const void *plaintext,
                                                  size_t length,
                                                  const curve9767_hybrid_prepared_key *peer,
                                                  const curve9767_seal_options *options,
                                                  const uint8_t random[32]);

/**
 * As curve9767_open, with a hybrid key.
 *
 * @param[out] plaintext      `sealed_length` - CURVE9767_HYBRID_SEAL_OVERHEAD bytes.
 * @param[in]  sealed         `sealed_length` bytes.
 * @param[in]  sealed_length  At least CURVE9767_HYBRID_SEAL_OVERHEAD.
 * @param[in]  key            The recipient's key pair.
 * @param[in]  options        The options, or NULL for none.
 * @return CURVE9767_DECRYPTION_FAILED if the message is not authentic.
 */
CURVE9767_FALLIBLE curve9767_hybrid_open(uint8_t *plaintext, const uint8_t *sealed,
                                         size_t sealed_length, const curve9767_hybrid_key *key,
                                         const curve9767_seal_options *options);

/* ---- Sessions: Noise. docs/sessions.md says which pattern to take. ---- */

#define CURVE9767_NOISE_MAX_MESSAGE_BYTES 65535
/** The maximum that a handshake message and a datagram add to their plaintext. An ordered message
 * adds CURVE9767_TAG_BYTES. */
#define CURVE9767_NOISE_HANDSHAKE_OVERHEAD 96
#define CURVE9767_NOISE_DATAGRAM_OVERHEAD 24

/* Allows payloads in the handshake, which may be unencrypted or replayable. */
#define CURVE9767_NOISE_PAYLOADS 1
/* Messages after the handshake may be lost or reordered, and each is taken once. */
#define CURVE9767_NOISE_DATAGRAMS 2

/** Zero the struct first. Set exactly the fields that the pattern requires of this side, or
 * initialisation returns CURVE9767_INVALID_ARGUMENT. `key`, `prepared_peer` and `context` must
 * outlive the handshake, and must not overlap the session. */
typedef struct {
  const curve9767_ecdh_key *key;
  /* The peer's key, where it is known beforehand, in one of two forms. */
  const uint8_t *peer;
  const curve9767_prepared_key *prepared_peer;
  const uint8_t *psk; /* 32 bytes */
  const void *prologue;
  size_t prologue_length;
  /* Where the peer sends its key. Only 1 accepts it. Anything else ends the handshake, with
   * CURVE9767_UNTRUSTED_PEER. */
  int (*trusts)(void *context, const uint8_t public_key[32]);
  void *context;
  size_t flags;
} curve9767_noise_options;

/**
 * A `trusts` callback for one peer. With a NULL context, initialisation returns
 * CURVE9767_INVALID_ARGUMENT.
 *
 * @param[in] key         The trusted 32-byte public key, passed as `context`.
 * @param[in] public_key  The 32 bytes that the peer sent.
 * @return 1 if the keys are equal, and otherwise 0.
 */
int curve9767_noise_trusts_only(void *key, const uint8_t public_key[32]);

/** A handshake, and then its transport. Like a sender, it must never be copied or saved, one thread
 * uses it at a time, and curve9767_wipe ends it. Any failure except an untrusted peer leaves it
 * unchanged. */
typedef union {
  uint8_t opaque[496];
  void *alignment;
} curve9767_noise;

/**
 * Starts a handshake as the side that writes first.
 *
 * @param[out] noise    The session.
 * @param[in]  pattern  A NUL-terminated name, such as "NK" or "XXpsk3".
 * @param[in]  options  The options, or NULL for none.
 */
CURVE9767_FALLIBLE curve9767_noise_initiator(curve9767_noise *noise, const char *pattern,
                                             const curve9767_noise_options *options);

/**
 * Starts a handshake as the side that reads first.
 *
 * @param[out] noise    The session.
 * @param[in]  pattern  A NUL-terminated name, such as "NK" or "XXpsk3".
 * @param[in]  options  The options, or NULL for none.
 */
CURVE9767_FALLIBLE curve9767_noise_responder(curve9767_noise *noise, const char *pattern,
                                             const curve9767_noise_options *options);

/**
 * Writes the next handshake message.
 *
 * @param[in,out] noise           The session.
 * @param[out]    message         `*length` bytes. `payload_length` +
 *                                CURVE9767_NOISE_HANDSHAKE_OVERHEAD always suffice.
 * @param[in,out] length          The capacity of `message`; on return, the number of bytes written.
 * @param[in]     payload         `payload_length` bytes.
 * @param[in]     payload_length  0, unless the session has CURVE9767_NOISE_PAYLOADS.
 * @param[in]     random          32 random bytes for the ephemeral key, read in this side's first
 *                                message. They must never repeat. The static key and the PSK, if
 *                                any, are mixed in, so the ephemeral key stays secret if `random`
 *                                is predictable.
 */
CURVE9767_FALLIBLE curve9767_noise_write(curve9767_noise *noise, uint8_t *message, size_t *length,
                                         const void *payload, size_t payload_length,
                                         const uint8_t random[32]);

/**
 * Reads the next handshake message.
 *
 * @param[in,out] noise           The session.
 * @param[out]    payload         `*length` bytes, or NULL for a capacity of 0.
 * @param[in,out] length          The capacity of `payload`; on return, the number of bytes written.
 *                                NULL means a capacity of 0.
 * @param[in]     message         `message_length` bytes.
 * @param[in]     message_length  At most CURVE9767_NOISE_MAX_MESSAGE_BYTES.
 * @return CURVE9767_DECRYPTION_FAILED if the message is not authentic, or its payload exceeds the
 * capacity.
 */
CURVE9767_FALLIBLE curve9767_noise_read(curve9767_noise *noise, uint8_t *payload, size_t *length,
                                        const uint8_t *message, size_t message_length);

/**
 * Encrypts a message after the handshake.
 *
 * @param[in,out] noise             The session.
 * @param[out]    message           `*length` bytes. `plaintext_length` +
 *                                  CURVE9767_NOISE_DATAGRAM_OVERHEAD always suffice.
 * @param[in,out] length            The capacity of `message`; on return, the number of bytes
 *                                  written.
 * @param[in]     plaintext         `plaintext_length` bytes.
 * @param[in]     plaintext_length  At most CURVE9767_NOISE_MAX_MESSAGE_BYTES - CURVE9767_TAG_BYTES.
 */
CURVE9767_FALLIBLE curve9767_noise_encrypt(curve9767_noise *noise, uint8_t *message, size_t *length,
                                           const void *plaintext, size_t plaintext_length);

/**
 * Decrypts a message after the handshake.
 *
 * @param[in,out] noise           The session.
 * @param[out]    plaintext       `*length` bytes, or NULL for a capacity of 0.
 * @param[in,out] length          The capacity of `plaintext`; on return, the number of bytes
 *                                written. NULL means a capacity of 0.
 * @param[in]     message         `message_length` bytes.
 * @param[in]     message_length  The length of the received message.
 * @return CURVE9767_DECRYPTION_FAILED if the message is not authentic, or its plaintext exceeds the
 * capacity.
 */
CURVE9767_FALLIBLE curve9767_noise_decrypt(curve9767_noise *noise, uint8_t *plaintext,
                                           size_t *length, const uint8_t *message,
                                           size_t message_length);

/**
 * Returns 1 once the handshake is complete, and otherwise 0.
 *
 * @param[in] noise  The session.
 */
int curve9767_noise_done(const curve9767_noise *noise);

/**
 * Copies the peer's static public key.
 *
 * @param[in]  noise       The session.
 * @param[out] public_key  32 bytes.
 * @return CURVE9767_INVALID_STATE until the peer has proved in this session that it holds the key.
 */
CURVE9767_FALLIBLE curve9767_noise_peer(const curve9767_noise *noise, uint8_t public_key[32]);

/**
 * Copies the handshake hash, which identifies the session.
 *
 * @param[in]  noise  The session.
 * @param[out] hash   32 bytes.
 * @return CURVE9767_INVALID_STATE until the handshake is complete.
 */
CURVE9767_FALLIBLE curve9767_noise_hash(const curve9767_noise *noise, uint8_t hash[32]);

/* ---- Signatures ---- */

typedef enum {
  CURVE9767_SHA256 = 1,
  CURVE9767_SHA384,
  CURVE9767_SHA512,
  CURVE9767_SHA224,
  CURVE9767_SHA512_224,
  CURVE9767_SHA512_256,
  CURVE9767_SHA3_224,
  CURVE9767_SHA3_256,
  CURVE9767_SHA3_384,
  CURVE9767_SHA3_512
} curve9767_hash;

/**
 * Signs a digest.
 *
 * @param[out] signature      64 bytes.
 * @param[in]  key            The signer's key pair.
 * @param[in]  hash           The hash function of the digest.
 * @param[in]  digest         `digest_length` bytes.
 * @param[in]  digest_length  The output length of `hash`.
 * @param[in]  extra          `extra_length` bytes that hedge the nonce against faults, ideally 32
 *                            random ones; NULL for a deterministic signature.
 * @param[in]  extra_length   Any length.
 */
CURVE9767_FALLIBLE curve9767_sign_digest(uint8_t signature[64], const curve9767_signing_key *key,
                                         curve9767_hash hash, const uint8_t *digest,
                                         size_t digest_length, const uint8_t *extra,
                                         size_t extra_length);

/**
 * Verifies the signature of a digest. Its time depends on its inputs, which are public.
 *
 * @param[in] signature      64 bytes.
 * @param[in] public_key     32 bytes.
 * @param[in] hash           The hash function of the digest.
 * @param[in] digest         `digest_length` bytes.
 * @param[in] digest_length  The output length of `hash`.
 * @return CURVE9767_INVALID_SIGNATURE for an invalid signature or public key.
 */
CURVE9767_FALLIBLE curve9767_verify_digest(const uint8_t signature[64],
                                           const uint8_t public_key[32], curve9767_hash hash,
                                           const uint8_t *digest, size_t digest_length);

/**
 * Signs the SHA3-256 digest of a message.
 *
 * @param[out] signature       64 bytes.
 * @param[in]  key             The signer's key pair.
 * @param[in]  message         `message_length` bytes.
 * @param[in]  message_length  Any length.
 * @param[in]  extra           `extra_length` bytes that hedge the nonce against faults, ideally 32
 *                             random ones; NULL for a deterministic signature.
 * @param[in]  extra_length    Any length.
 */
CURVE9767_FALLIBLE curve9767_sign(uint8_t signature[64], const curve9767_signing_key *key,
                                  const void *message, size_t message_length, const uint8_t *extra,
                                  size_t extra_length);

/**
 * Verifies a signature from curve9767_sign.
 *
 * @param[in] signature       64 bytes.
 * @param[in] public_key      32 bytes.
 * @param[in] message         `message_length` bytes.
 * @param[in] message_length  Any length.
 * @return CURVE9767_INVALID_SIGNATURE for an invalid signature or public key.
 */
CURVE9767_FALLIBLE curve9767_verify(const uint8_t signature[64], const uint8_t public_key[32],
                                    const void *message, size_t message_length);

/* ---- Update images. See docs/signed-firmware.md. ---- */

#define CURVE9767_IMAGE_MAX_KEYS 4
#define CURVE9767_IMAGE_MAX_PRODUCT_BYTES 32
#define CURVE9767_IMAGE_MIN_HEADER_BYTES 128

/** The images that a device accepts. */
typedef struct {
  const uint8_t (*public_keys)[32]; /**< Any one of these may have signed the image. */
  size_t key_count;                 /**< 1 to CURVE9767_IMAGE_MAX_KEYS. */
  const char *product;              /**< A NUL-terminated name, compared byte for byte. */
  uint32_t min_version;             /**< The lowest version that is accepted. */
} curve9767_image_policy;

/** A verified image. */
typedef struct {
  const uint8_t *payload; /**< Points into the slot. */
  size_t payload_length;
  uint32_t version;
  size_t key_index; /**< The index in `public_keys` of the key that signed the image. */
} curve9767_image;

/**
 * Verifies the image at the start of a slot. Bytes after the image are not read.
 *
 * @param[out] image        The payload and its version; zeros unless the status is CURVE9767_OK.
 * @param[in]  slot         `slot_length` bytes, at any alignment.
 * @param[in]  slot_length  The size of the slot, which may exceed that of the image.
 * @param[in]  policy       The keys, product and minimum version.
 * @return The first that applies of CURVE9767_INVALID_ARGUMENT, CURVE9767_INVALID_IMAGE,
 * CURVE9767_INVALID_SIGNATURE, CURVE9767_WRONG_PRODUCT, CURVE9767_ROLLBACK and CURVE9767_OK.
 */
CURVE9767_FALLIBLE curve9767_verify_image(curve9767_image *image, const void *slot,
                                          size_t slot_length, const curve9767_image_policy *policy);

/** Verifies an image that arrives in chunks. It holds no secret, and may be copied. */
typedef union {
  uint8_t opaque[256];
  uint64_t alignment;
} curve9767_image_verifier;

/** As curve9767_image, with the payload's offset from the start of the image. */
typedef struct {
  size_t payload_offset;
  size_t payload_length;
  uint32_t version;
  size_t key_index;
} curve9767_image_info;

/**
 * Starts the verification of an image.
 *
 * @param[out] verifier     The state.
 * @param[in]  slot_length  The maximum total length of the chunks.
 */
CURVE9767_FALLIBLE curve9767_image_verifier_init(curve9767_image_verifier *verifier,
                                                 size_t slot_length);

/**
 * Absorbs the next chunk. Bytes after the image, such as the padding of a last packet, are ignored.
 *
 * @param[in,out] verifier  The state. It must not overlap `chunk`.
 * @param[in]     chunk     `length` bytes, which are not yet authenticated.
 * @param[in]     length    Any length.
 * @return CURVE9767_INVALID_IMAGE once the header is invalid or the chunks exceed `slot_length`.
 * The verifier then rejects further input until it is initialised again.
 */
CURVE9767_FALLIBLE curve9767_image_verifier_update(curve9767_image_verifier *verifier,
                                                   const void *chunk, size_t length);

/**
 * Verifies the chunks so far.
 *
 * @param[out] info      The payload's position and version; zeros unless the status is
 *                       CURVE9767_OK.
 * @param[in]  verifier  The state.
 * @param[in]  policy    The keys, product and minimum version.
 * @return What curve9767_verify_image returns for the concatenated chunks.
 */
CURVE9767_FALLIBLE curve9767_image_verifier_final(curve9767_image_info *info,
                                                  const curve9767_image_verifier *verifier,
                                                  const curve9767_image_policy *policy);

/* ---- Batches ----
 *
 * Each returns exactly what `count` single calls would, several times faster on a vector CPU. The
 * items of a buffer are contiguous and have one length. If an item is invalid, only its own output
 * is zeros, and the status reports it. */

/**
 * A batch of curve9767_ecdh_keygen.
 *
 * @param[out] keys         `count` key pairs.
 * @param[in]  seeds        `count` seeds of `seed_length` bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 * @param[in]  count        The number of items.
 */
CURVE9767_FALLIBLE curve9767_ecdh_keygen_many(curve9767_ecdh_key *keys, const uint8_t *seeds,
                                              size_t seed_length, size_t count);

/**
 * A batch of curve9767_signing_keygen.
 *
 * @param[out] keys         `count` key pairs.
 * @param[in]  seeds        `count` seeds of `seed_length` bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 * @param[in]  count        The number of items.
 */
CURVE9767_FALLIBLE curve9767_signing_keygen_many(curve9767_signing_key *keys, const uint8_t *seeds,
                                                 size_t seed_length, size_t count);

/**
 * A batch of curve9767_derive_key.
 *
 * @param[out] derived      `count` keys of `length` bytes.
 * @param[in]  length       1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[out] valid        `count` bytes: 1 for a valid item, and otherwise 0.
 * @param[in]  keys         `key_count` key pairs.
 * @param[in]  key_count    1 to use one key for every item, or `count`.
 * @param[in]  peers        `count` public keys of 32 bytes.
 * @param[in]  info         `info_length` bytes, shared by all items.
 * @param[in]  info_length  Any length.
 * @param[in]  count        The number of items.
 */
CURVE9767_FALLIBLE curve9767_derive_key_many(uint8_t *derived, size_t length, uint8_t *valid,
                                             const curve9767_ecdh_key *keys, size_t key_count,
                                             const uint8_t *peers, const void *info,
                                             size_t info_length, size_t count);

/**
 * A batch of curve9767_ecdh.
 *
 * @param[out] secrets    `count` secrets of `length` bytes.
 * @param[in]  length     1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[out] valid      `count` bytes: 1 for a valid item, and otherwise 0.
 * @param[in]  keys       `key_count` key pairs.
 * @param[in]  key_count  1 to use one key for every item, or `count`.
 * @param[in]  peers      `count` public keys of 32 bytes.
 * @param[in]  count      The number of items.
 */
CURVE9767_FALLIBLE curve9767_ecdh_many(uint8_t *secrets, size_t length, uint8_t *valid,
                                       const curve9767_ecdh_key *keys, size_t key_count,
                                       const uint8_t *peers, size_t count);

/**
 * A batch of curve9767_sign_digest.
 *
 * @param[out] signatures     `count` signatures of 64 bytes.
 * @param[in]  keys           `key_count` key pairs.
 * @param[in]  key_count      1 to use one key for every item, or `count`.
 * @param[in]  hash           The hash function of the digests.
 * @param[in]  digests        `count` digests of `digest_length` bytes.
 * @param[in]  digest_length  The output length of `hash`.
 * @param[in]  extra          `extra_length` bytes, shared by all items; NULL for deterministic
 *                            signatures.
 * @param[in]  extra_length   Any length.
 * @param[in]  count          The number of items.
 */
CURVE9767_FALLIBLE curve9767_sign_digest_many(uint8_t *signatures,
                                              const curve9767_signing_key *keys, size_t key_count,
                                              curve9767_hash hash, const uint8_t *digests,
                                              size_t digest_length, const uint8_t *extra,
                                              size_t extra_length, size_t count);

/**
 * A batch of curve9767_verify_digest. A host checks up to 64 signatures with one equation, and
 * returns the results of single calls.
 *
 * @param[out] valid          `count` bytes: 1 for a valid item, and otherwise 0.
 * @param[in]  signatures     `count` signatures of 64 bytes.
 * @param[in]  public_keys    `count` public keys of 32 bytes.
 * @param[in]  hash           The hash function of the digests.
 * @param[in]  digests        `count` digests of `digest_length` bytes.
 * @param[in]  digest_length  The output length of `hash`.
 * @param[in]  count          The number of items.
 */
CURVE9767_FALLIBLE curve9767_verify_digest_many(uint8_t *valid, const uint8_t *signatures,
                                                const uint8_t *public_keys, curve9767_hash hash,
                                                const uint8_t *digests, size_t digest_length,
                                                size_t count);

/* ---- The group. A zeroed point is the identity, and a zeroed scalar is 0. ---- */

typedef struct {
  uint8_t opaque[64];
} curve9767_point;

/* Little-endian, and below the group's order. */
typedef struct {
  uint8_t bytes[32];
} curve9767_scalar;

/**
 * Decodes a point.
 *
 * @param[out] r      The point.
 * @param[in]  bytes  32 bytes.
 * @return CURVE9767_INVALID_POINT for an invalid encoding, or that of the identity.
 */
CURVE9767_FALLIBLE curve9767_point_decode(curve9767_point *r, const uint8_t bytes[32]);

/**
 * Encodes a point.
 *
 * @param[out] bytes  32 bytes.
 * @param[in]  p      A point.
 */
CURVE9767_FALLIBLE curve9767_point_encode(uint8_t bytes[32], const curve9767_point *p);

/**
 * Adds two points.
 *
 * @param[out] r  p + q.
 * @param[in]  p  A point.
 * @param[in]  q  A point.
 */
CURVE9767_FALLIBLE curve9767_point_add(curve9767_point *r, const curve9767_point *p,
                                       const curve9767_point *q);

/**
 * Subtracts two points.
 *
 * @param[out] r  p - q.
 * @param[in]  p  A point.
 * @param[in]  q  A point.
 */
CURVE9767_FALLIBLE curve9767_point_subtract(curve9767_point *r, const curve9767_point *p,
                                            const curve9767_point *q);

/**
 * Multiplies a point by a scalar.
 *
 * @param[out] r  k * p.
 * @param[in]  p  A point.
 * @param[in]  k  A scalar.
 * @return CURVE9767_INVALID_ARGUMENT for an invalid point or scalar.
 */
CURVE9767_FALLIBLE curve9767_point_multiply(curve9767_point *r, const curve9767_point *p,
                                            const curve9767_scalar *k);

/**
 * Multiplies the generator G by a scalar.
 *
 * @param[out] r  k * G.
 * @param[in]  k  A scalar.
 */
CURVE9767_FALLIBLE curve9767_base_multiply(curve9767_point *r, const curve9767_scalar *k);

/**
 * Reduces an integer modulo the group's order.
 *
 * @param[out] r       The scalar.
 * @param[in]  bytes   A little-endian integer of `length` bytes.
 * @param[in]  length  Any length. 48 random bytes give a uniform scalar.
 */
void curve9767_scalar_reduce(curve9767_scalar *r, const uint8_t *bytes, size_t length);

/**
 * Adds two scalars.
 *
 * @param[out] r  a + b.
 * @param[in]  a  A scalar.
 * @param[in]  b  A scalar.
 */
CURVE9767_FALLIBLE curve9767_scalar_add(curve9767_scalar *r, const curve9767_scalar *a,
                                        const curve9767_scalar *b);

/**
 * Subtracts two scalars.
 *
 * @param[out] r  a - b.
 * @param[in]  a  A scalar.
 * @param[in]  b  A scalar.
 */
CURVE9767_FALLIBLE curve9767_scalar_subtract(curve9767_scalar *r, const curve9767_scalar *a,
                                             const curve9767_scalar *b);

/**
 * Multiplies two scalars.
 *
 * @param[out] r  a * b.
 * @param[in]  a  A scalar.
 * @param[in]  b  A scalar.
 */
CURVE9767_FALLIBLE curve9767_scalar_multiply(curve9767_scalar *r, const curve9767_scalar *a,
                                             const curve9767_scalar *b);

/**
 * Inverts a scalar.
 *
 * @param[out] r  1 / a.
 * @param[in]  a  A scalar other than 0.
 */
CURVE9767_FALLIBLE curve9767_scalar_invert(curve9767_scalar *r, const curve9767_scalar *a);

/**
 * Hashes a message to a point.
 *
 * @param[out] r           The point.
 * @param[in]  message     `length` bytes.
 * @param[in]  length      Any length.
 * @param[in]  tag         `tag_length` bytes that name the application and the purpose.
 * @param[in]  tag_length  1 to CURVE9767_MAX_TAG_BYTES.
 */
CURVE9767_FALLIBLE curve9767_hash_to_curve(curve9767_point *r, const void *message, size_t length,
                                           const void *tag, size_t tag_length);

/**
 * Hashes a message to a scalar.
 *
 * @param[out] r           The scalar.
 * @param[in]  message     `length` bytes.
 * @param[in]  length      Any length.
 * @param[in]  tag         `tag_length` bytes that name the application and the purpose.
 * @param[in]  tag_length  1 to CURVE9767_MAX_TAG_BYTES.
 */
CURVE9767_FALLIBLE curve9767_hash_to_scalar(curve9767_scalar *r, const void *message, size_t length,
                                            const void *tag, size_t tag_length);

/**
 * The paper's hash to the curve, which has no tag.
 *
 * @param[out] r        The point.
 * @param[in]  message  `length` bytes.
 * @param[in]  length   Any length.
 */
void curve9767_hash_to_curve_raw(curve9767_point *r, const void *message, size_t length);

/* ---- Randomised coordinates ----
 *
 * Each has the result of the function that it is named after. `random` rescales the running point's
 * projective coordinates, so that the values which power and radiation reveal differ from call to
 * call. Signing does this whenever it has `extra`. */

/**
 * As curve9767_ecdh_keygen, with randomised coordinates.
 *
 * @param[out] key          The key pair.
 * @param[in]  seed         `seed_length` random bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 * @param[in]  random       32 random bytes, or NULL for no randomisation.
 */
CURVE9767_FALLIBLE curve9767_ecdh_keygen_randomised(curve9767_ecdh_key *key, const uint8_t *seed,
                                                    size_t seed_length, const uint8_t random[32]);

/**
 * As curve9767_signing_keygen, with randomised coordinates.
 *
 * @param[out] key          The key pair.
 * @param[in]  seed         `seed_length` random bytes.
 * @param[in]  seed_length  At least CURVE9767_MIN_SEED_BYTES.
 * @param[in]  random       32 random bytes, or NULL for no randomisation.
 */
CURVE9767_FALLIBLE curve9767_signing_keygen_randomised(curve9767_signing_key *key,
                                                       const uint8_t *seed, size_t seed_length,
                                                       const uint8_t random[32]);

/**
 * As curve9767_derive_key, with randomised coordinates.
 *
 * @param[out] derived      `length` bytes.
 * @param[in]  length       1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key          The caller's key pair.
 * @param[in]  peer         The peer's 32-byte public key.
 * @param[in]  info         `info_length` bytes that name the purpose.
 * @param[in]  info_length  Any length.
 * @param[in]  random       32 random bytes, or NULL for no randomisation.
 */
CURVE9767_FALLIBLE curve9767_derive_key_randomised(uint8_t *derived, size_t length,
                                                   const curve9767_ecdh_key *key,
                                                   const uint8_t peer[32], const void *info,
                                                   size_t info_length, const uint8_t random[32]);

/**
 * As curve9767_ecdh, with randomised coordinates.
 *
 * @param[out] secret  `length` bytes.
 * @param[in]  length  1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key     The caller's key pair.
 * @param[in]  peer    The peer's 32-byte public key.
 * @param[in]  random  32 random bytes, or NULL for no randomisation.
 */
CURVE9767_FALLIBLE curve9767_ecdh_randomised(uint8_t *secret, size_t length,
                                             const curve9767_ecdh_key *key, const uint8_t peer[32],
                                             const uint8_t random[32]);

/**
 * As curve9767_ecdh_implicit, with randomised coordinates.
 *
 * @param[out] secret  `length` bytes.
 * @param[in]  length  1 to CURVE9767_MAX_SECRET_BYTES.
 * @param[in]  key     The caller's key pair.
 * @param[in]  peer    The peer's 32-byte public key.
 * @param[in]  random  32 random bytes, or NULL for no randomisation.
 */
CURVE9767_FALLIBLE curve9767_ecdh_implicit_randomised(uint8_t *secret, size_t length,
                                                      const curve9767_ecdh_key *key,
                                                      const uint8_t peer[32],
                                                      const uint8_t random[32]);

/**
 * As curve9767_point_multiply, with randomised coordinates.
 *
 * @param[out] r       k * p.
 * @param[in]  p       A point.
 * @param[in]  k       A scalar.
 * @param[in]  random  32 random bytes, or NULL for no randomisation.
 * @return CURVE9767_INVALID_ARGUMENT for an invalid point or scalar.
 */
CURVE9767_FALLIBLE curve9767_point_multiply_randomised(curve9767_point *r, const curve9767_point *p,
                                                       const curve9767_scalar *k,
                                                       const uint8_t random[32]);

/**
 * As curve9767_base_multiply, with randomised coordinates.
 *
 * @param[out] r       k * G.
 * @param[in]  k       A scalar.
 * @param[in]  random  32 random bytes, or NULL for no randomisation.
 */
CURVE9767_FALLIBLE curve9767_base_multiply_randomised(curve9767_point *r, const curve9767_scalar *k,
                                                      const uint8_t random[32]);

/* ---- SHA-256. Its digest goes to curve9767_verify_digest as CURVE9767_SHA256. ---- */

typedef struct {
  uint8_t opaque[104];
} curve9767_sha256_hasher;

/**
 * Starts a SHA-256 hash.
 *
 * @param[out] hasher  The state.
 */
void curve9767_sha256_init(curve9767_sha256_hasher *hasher);

/**
 * Absorbs the next chunk.
 *
 * @param[in,out] hasher  The state.
 * @param[in]     bytes   `length` bytes.
 * @param[in]     length  Any length.
 */
void curve9767_sha256_update(curve9767_sha256_hasher *hasher, const void *bytes, size_t length);

/**
 * Writes the digest, and reinitialises the hasher.
 *
 * @param[in,out] hasher  The state.
 * @param[out]    digest  32 bytes.
 */
void curve9767_sha256_final(curve9767_sha256_hasher *hasher, uint8_t digest[32]);

/**
 * Computes a SHA-256 digest.
 *
 * @param[out] digest  32 bytes.
 * @param[in]  bytes   `length` bytes.
 * @param[in]  length  Any length.
 */
void curve9767_sha256(uint8_t digest[32], const void *bytes, size_t length);

/* ---- HMAC-SHA256 (RFC 2104) and HKDF-SHA256 (RFC 5869) ---- */

#define CURVE9767_MAX_HKDF_BYTES 8160

/**
 * Computes HMAC-SHA256. Check a received MAC with curve9767_compare.
 *
 * @param[out] mac             32 bytes.
 * @param[in]  key             `key_length` bytes.
 * @param[in]  key_length      Any length.
 * @param[in]  message         `message_length` bytes.
 * @param[in]  message_length  Any length.
 * @return CURVE9767_OK or CURVE9767_INVALID_ARGUMENT.
 */
CURVE9767_FALLIBLE curve9767_hmac(uint8_t mac[32], const void *key, size_t key_length,
                                  const void *message, size_t message_length);

/**
 * Derives key material with HKDF-SHA256. It is not a password hash.
 *
 * @param[out] derived           `length` bytes.
 * @param[in]  length            1 to CURVE9767_MAX_HKDF_BYTES.
 * @param[in]  input_key         `input_key_length` secret bytes.
 * @param[in]  input_key_length  Any length.
 * @param[in]  salt              `salt_length` bytes, or NULL for none.
 * @param[in]  salt_length       Any length.
 * @param[in]  info              `info_length` bytes that name the purpose, or NULL for none.
 * @param[in]  info_length       At most CURVE9767_MAX_OVERLAP_BYTES if `info` overlaps `derived`
 *                               and `length` exceeds 32, and otherwise any length.
 * @return CURVE9767_OK or CURVE9767_INVALID_ARGUMENT.
 */
CURVE9767_FALLIBLE curve9767_hkdf(uint8_t *derived, size_t length, const void *input_key,
                                  size_t input_key_length, const void *salt, size_t salt_length,
                                  const void *info, size_t info_length);

/* ---- Encryption under a shared key: XChaCha20-Poly1305, as nonce, ciphertext and tag ---- */

#define CURVE9767_AEAD_KEY_BYTES 32
#define CURVE9767_AEAD_NONCE_BYTES 24
#define CURVE9767_AEAD_OVERHEAD 40

/**
 * Encrypts and authenticates a message.
 *
 * @param[out] ciphertext  `length` + CURVE9767_AEAD_OVERHEAD bytes.
 * @param[in]  plaintext   `length` bytes.
 * @param[in]  length      At most CURVE9767_MAX_PLAINTEXT_BYTES.
 * @param[in]  key         32 secret bytes, such as a result of curve9767_derive_key.
 * @param[in]  aad         `aad_length` bytes that are authenticated but not stored, or NULL.
 * @param[in]  aad_length  Any length.
 * @param[in]  random      24 new random bytes, which become the nonce. Repeating them under one
 *                         key exposes both plaintexts and allows forgeries.
 * @return CURVE9767_OK, CURVE9767_INVALID_ARGUMENT, or CURVE9767_INVALID_KEY if `key` or `random`
 *         is all 0x00 or all 0xff.
 */
CURVE9767_FALLIBLE curve9767_aead_encrypt(uint8_t *ciphertext, const void *plaintext, size_t length,
                                          const uint8_t key[32], const void *aad, size_t aad_length,
                                          const uint8_t random[24]);

/**
 * Authenticates and decrypts a message.
 *
 * @param[out] plaintext          `ciphertext_length` - CURVE9767_AEAD_OVERHEAD bytes.
 * @param[in]  ciphertext         `ciphertext_length` bytes from curve9767_aead_encrypt.
 * @param[in]  ciphertext_length  Decryption fails below CURVE9767_AEAD_OVERHEAD.
 * @param[in]  key                The 32 bytes that encrypted it.
 * @param[in]  aad                The same `aad_length` bytes as in encryption, or NULL.
 * @param[in]  aad_length         Any length.
 * @return CURVE9767_OK, CURVE9767_DECRYPTION_FAILED, CURVE9767_INVALID_ARGUMENT, or
 *         CURVE9767_INVALID_KEY if `key` is all 0x00 or all 0xff.
 */
CURVE9767_FALLIBLE curve9767_aead_decrypt(uint8_t *plaintext, const uint8_t *ciphertext,
                                          size_t ciphertext_length, const uint8_t key[32],
                                          const void *aad, size_t aad_length);

/* ---- SHA3-256 and SHAKE256 ---- */

typedef struct {
  uint8_t opaque[208];
} curve9767_hasher;

/**
 * Starts a SHA3-256 or SHAKE256 hash.
 *
 * @param[out] hasher  The state.
 */
void curve9767_hasher_init(curve9767_hasher *hasher);

/**
 * Absorbs the next chunk.
 *
 * @param[in,out] hasher  The state.
 * @param[in]     bytes   `length` bytes.
 * @param[in]     length  Any length.
 */
void curve9767_hasher_update(curve9767_hasher *hasher, const void *bytes, size_t length);

/**
 * Writes the SHA3-256 digest, and reinitialises the hasher.
 *
 * @param[in,out] hasher  The state.
 * @param[out]    digest  32 bytes.
 */
void curve9767_hasher_sha3_256(curve9767_hasher *hasher, uint8_t digest[32]);

/**
 * Writes the SHAKE256 output, and reinitialises the hasher.
 *
 * @param[in,out] hasher  The state.
 * @param[out]    output  `length` bytes.
 * @param[in]     length  Any length.
 */
void curve9767_hasher_shake256(curve9767_hasher *hasher, uint8_t *output, size_t length);

/**
 * Computes a SHA3-256 digest.
 *
 * @param[out] digest  32 bytes.
 * @param[in]  bytes   `length` bytes.
 * @param[in]  length  Any length.
 */
void curve9767_sha3_256(uint8_t digest[32], const void *bytes, size_t length);

#ifdef __cplusplus
}
#endif
#endif
