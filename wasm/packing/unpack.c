/* Reads the format of model.h. This is a module of its own, as an engine runs that several times
 * faster than JavaScript that it has not yet seen. It is given only the package's own texts. */
#include "../export.h"
#include "model.h"

/* A text, and from the middle on the modules. */
static uint8_t buffer[2 * MOST_BYTES];
static uint8_t *modules_end = buffer + MOST_BYTES;

static const uint8_t *next;

static inline uint32_t decide(coder *c, uint32_t broad, uint32_t narrow, uint32_t bit) {
  for (; !(c->range >> TOP_DIGIT); c->range <<= DIGIT_BITS, next++) {
    c->number = c->number << DIGIT_BITS | DIGIT_OF(*next);
  }
  uint32_t part = split_range(c, broad, narrow);
  bit = c->number >= part;
  uint32_t mask = 0 - bit; /* no predictor could guess a branch */
  c->number -= part & mask, c->range = part + ((c->range - 2 * part) & mask);
  record(broad, narrow, bit);
  return bit;
}

EXPORT(buffer) uint8_t *buffer_address(void) { return buffer; }

/* Puts a module after the last, and returns its size. */
EXPORT(unpack) uint32_t unpack(void) {
  next = buffer, state = (coder){1, 0};
  const uint32_t size = code_size(0);
  uint8_t *to = modules_end, *end = modules_end += size;
  for (step s = NO_STEP; to < end;) {
    s = code_step(s, s, to);
    for (uint32_t i = 0; i < s.length; i++, to++) {
      *to = s.kind == LITERAL ? (uint8_t)s.byte : *(to - s.distance);
    }
  }
  return size;
}
