/* HMAC and HKDF in curve9767.h. Part of public.c. */
#pragma once
#include "../../runtime/pass.h"
#include "../../runtime/public.h"
#include "generated/sha256.h"

_Static_assert(CURVE9767_MAX_HKDF_BYTES == MAX_HKDF_BYTES, "the limit in manifest.ts");

/* The handler reads both inputs before it writes `mac`, so any overlap is valid. */
curve9767_status curve9767_hmac(uint8_t mac[32], const void *key, size_t key_length,
                                const void *message, size_t message_length) {
  const curve9767_status status =
      CHECK_CALL(mac && is_buffer(key, key_length) && is_buffer(message, message_length));
  if (status) return reject_call(mac, 32, status);
  uint8_t valid;
  call c = make_single_call(mac, 32, &valid);
  c.ARG(hmac, key) = SOURCE(key, key_length);
  c.ARG(hmac, message) = SOURCE(message, message_length);
  RUN(hmac, &c);
  return CURVE9767_OK;
}

/* Each 32 bytes of `derived` hash `info` again, so an overlapped `info` is copied first. */
curve9767_status curve9767_hkdf(uint8_t *derived, size_t length, const void *input_key,
                                size_t input_key_length, const void *salt, size_t salt_length,
                                const void *info, size_t info_length) {
  if (!derived || !length || length > MAX_HKDF_BYTES) return CURVE9767_INVALID_ARGUMENT;
  if (!is_buffer(info, info_length)) {
    return reject_call(derived, length, CURVE9767_INVALID_ARGUMENT);
  }
  const bool must_copy = length > 32 && have_overlap(derived, length, info, info_length);
  const size_t copy_length = must_copy ? info_length : 0;
  if (copy_length > CURVE9767_MAX_OVERLAP_BYTES) return CURVE9767_INVALID_ARGUMENT;

  uint8_t pseudorandom_key[32];
  const curve9767_status status =
      curve9767_hmac(pseudorandom_key, salt, salt_length, input_key, input_key_length);
  if (status) return reject_call(derived, length, status);
  uint8_t *copy = __builtin_alloca(copy_length + 1);
  move_secret(copy, info, copy_length);
  uint8_t valid;
  call c = make_single_call(derived, length, &valid);
  c.ARG(expand, pseudorandomKey) = COLUMN(pseudorandom_key, 0);
  c.ARG(expand, info) = SOURCE(must_copy ? copy : info, info_length);
  RUN(expand, &c);
  wipe(copy, copy_length);
  wipe(pseudorandom_key, sizeof pseudorandom_key);
  return CURVE9767_OK;
}
