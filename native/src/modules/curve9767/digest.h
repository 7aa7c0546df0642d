/* The hash functions whose digests can be signed, each known by the last number of its OID. */
#pragma once
#include "../../base/compiler.h"

/* 0 for an unknown function. */
LOCAL size_t digest_length(uint32_t hash) {
  static const uint8_t LENGTHS[] = {0, 32, 48, 64, 28, 28, 32, 28, 32, 48, 64};
  return hash < sizeof LENGTHS ? LENGTHS[hash] : 0;
}
