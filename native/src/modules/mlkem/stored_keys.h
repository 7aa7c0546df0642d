/* What the hybrid structs of curve9767.h begin with. docs/formats.md defines it. */
#pragma once
#include "../curve9767/prepared_key.h"

/* The first word: the format's version, and the struct's kind. */
enum { HYBRID_VERSION = 1 };
enum { KEY_HEADER = HYBRID_VERSION | 1 << 16, PREPARED_HEADER = HYBRID_VERSION | 2 << 16 };

/* The checksum covers a body of CHECKED_*_BYTES. */
typedef struct ALIASED {
  uint32_t header, checksum[4], body[];
} checked_struct;

enum {
  CHECKED_KEY_BYTES = sizeof(curve9767_hybrid_key) - sizeof(checked_struct),
  CHECKED_PREPARED_BYTES = offsetof(curve9767_hybrid_prepared_key, curve) - sizeof(checked_struct),
};

LOCAL void compute_struct_checksum(uint32_t checksum[4], const checked_struct *checked,
                                   uint32_t header) {
  compute_checksum(checksum, checked->body,
                   header == KEY_HEADER ? CHECKED_KEY_BYTES : CHECKED_PREPARED_BYTES);
}

INLINE void write_struct_header(checked_struct *checked, uint32_t header) {
  checked->header = header;
  compute_struct_checksum(checked->checksum, checked, header);
}
