/* The format in which a module is embedded: literal bytes and copies of earlier ones, spelt as
 * binary decisions for an arithmetic coder whose digits are characters. It is about a fifth smaller
 * than what gzip makes of the module.
 *
 * A module may follow another, in a text of its own after a space. It then copies from the first
 * too, and starts from what the first has taught the coder.
 *
 * The same functions write and read it. Each takes the value to write, which means nothing to a
 * reader, and returns the value in the text. The includer defines `decide`. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MOST_BYTES = 1 << 18 };

/* The coder's range has at most WINDOW_BITS, and takes in a digit when it has at most TOP_DIGIT. */
enum { DIGIT_BITS = 6, WINDOW_BITS = 30, TOP_DIGIT = WINDOW_BITS - DIGIT_BITS };

/* The digits are the characters from ':' to 'z' but the backslash. They need no escape in a script,
 * whatever the page's character set, and gzip takes each back to six bits. */
#define CHARACTER_OF(digit) (':' + (digit) + (':' + (digit) >= '\\'))
#define DIGIT_OF(character) ((character) - ':' - ((character) > '\\'))

/* `number` is the start of the range to a writer, and to a reader the text's distance from it. */
typedef struct {
  uint32_t range, number;
} coder;

static coder state;

/* Decisions come in trees of at most 255. Each is counted in a broad tree, and in a narrow one that
 * also depends on what came before. The narrow trees share their places, by a hash. */
enum { IS_COPY, IS_AS_FAR, LENGTH, DISTANCE, SIZE, BYTE, LOW_BITS = BYTE + 3, TREES = 32 };
enum { BROAD_CELLS = 256 * TREES, HASH_BITS = 16, CELLS = BROAD_CELLS + (1 << HASH_BITS) + 256 };

static uint32_t decide(coder *c, uint32_t broad, uint32_t narrow, uint32_t bit);

/* A cell is the chance of a 0, less a half and in 65536ths. Its low two bits count its first
 * decisions, from which it learns faster than from the rest. */
static int16_t cells[CELLS];

static inline int16_t learn(int32_t cell, uint32_t bit, int32_t slowness) {
  int32_t aim = 32500 - 65000 * (int32_t)bit, seen = cell & 3;
  return (int16_t)(((cell + ((aim - cell) >> (seen + slowness))) & ~3) | (seen + (seen < 3)));
}

/* A narrow cell that is new starts from the broad one. */
static inline int32_t narrow_cell(uint32_t broad, uint32_t narrow) {
  int32_t inherited = cells[broad] & ~3;
  return cells[narrow] ? cells[narrow] : inherited;
}

/* The part of the range that stands for 0: never none of it, nor all. */
static inline uint32_t split_range(const coder *c, uint32_t broad, uint32_t narrow) {
  return (c->range >> 12) *
         (uint32_t)(2048 + ((3 * narrow_cell(broad, narrow) + cells[broad]) >> 6));
}

static inline void record(uint32_t broad, uint32_t narrow, uint32_t bit) {
  int32_t b = cells[broad], n = narrow_cell(broad, narrow);
  cells[broad] = learn(b, bit, 2), cells[narrow] = learn(n, bit, 1);
}

/* The low `bits` of a value, at most 8. */
__attribute__((noinline)) static uint32_t code_bits(uint32_t tree, uint32_t context, uint32_t bits,
                                                    uint32_t value) {
  uint32_t hash = (context * TREES + tree) * 0x9e3779b1u >> (32 - HASH_BITS), node = 1;
  coder c = state; /* a copy can stay in registers */
  for (uint32_t left = bits; left--;) {
    node += node + decide(&c, tree * 256 + node, BROAD_CELLS + hash + node, value >> left & 1);
  }
  state = c;
  return node - (1u << bits);
}

/* A number from 1 to 2^16 - 1, as the place of its top bit and then the rest. */
__attribute__((noinline)) static uint32_t code_number(uint32_t tree, uint32_t context,
                                                      uint32_t value) {
  uint32_t rest = code_bits(tree, context, 4, 31 - (uint32_t)__builtin_clz(value | 1)), number = 1;
  for (uint32_t next = LOW_BITS + rest; rest; next = LOW_BITS) {
    uint32_t bits = rest < 3 ? rest : 3;
    rest -= bits;
    number = number << bits | code_bits(next, tree, bits, value >> rest);
  }
  return number;
}

/* The text starts with the module's size, which is at least 256. */
static inline uint32_t code_size(uint32_t size) {
  uint32_t high = code_number(SIZE, 0, size >> 8);
  return high << 8 | code_bits(SIZE, 1, 8, size);
}

/* A copy may be from as far back as the last one. A literal passes that distance on. */
enum { LITERAL, COPY, COPY_AS_FAR };

typedef struct {
  uint32_t kind, length, distance, byte;
} step;

/* What the first step follows. The byte before the first module is 0. */
#define NO_STEP ((step){LITERAL, 1, 1, 0})

enum { LOCAL_GET = 0x20, LOCAL_TEE = 0x22, I32_CONST = 0x41 };

/* The step that follows `before`, where `end` is just past the bytes so far. */
static inline step code_step(step s, step before, const uint8_t *end) {
  uint32_t last = end[-1], copied = end[-(int32_t)before.distance];
  if (code_bits(IS_COPY, 4 * last + before.kind, 1, s.kind != LITERAL)) {
    s.kind = COPY + code_bits(IS_AS_FAR, 4 * copied + before.kind, 1, s.kind == COPY_AS_FAR);
    s.length = code_number(LENGTH, s.kind, s.length);
  } else {
    uint32_t operand = (last - LOCAL_GET <= LOCAL_TEE - LOCAL_GET) + 2 * (last == I32_CONST);
    s.kind = LITERAL, s.length = 1;
    s.byte = code_bits(BYTE + operand, before.kind == LITERAL ? last : 256 + copied, 8, s.byte);
  }
  s.distance = s.kind == COPY ? code_number(DISTANCE, s.length < 5 ? s.length : 5, s.distance)
                              : before.distance;
  return s;
}
