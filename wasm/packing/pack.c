/* Reads modules from stdin, whose sizes are its arguments, and prints them in the format of
 * model.h. It uses integers alone, so that every machine prints the same text. */
#include "model.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PASSES = 6, MOST_DISTANCE = 65535, MOST_LENGTH = 400, MOST_CANDIDATES = 2000 };

static uint8_t padded[1 + MOST_BYTES], *const module = padded + 1;
static uint32_t start, size; /* where the module in hand starts and ends */
static int16_t taught[CELLS];

static uint8_t digits[2 * MOST_BYTES];
static uint32_t digit_count;

/* While `pricing`, a decision only adds what the last pass paid for it on average. */
static bool pricing;
static uint32_t price, totals[CELLS][2];

/* 256 log2(x), for x from 1 to 4096. */
static uint32_t log_of(uint32_t x) {
  static uint16_t known[4097];
  if (known[x]) return known[x];
  uint32_t log = 31 - (uint32_t)__builtin_clz(x), mantissa = x << (15 - log);
  for (int i = 0; i < 8; i++) {
    mantissa = mantissa * mantissa >> 15;
    log = 2 * log + (mantissa >> 16), mantissa >>= mantissa >> 16;
  }
  return known[x] = (uint16_t)log;
}

static void write_digit(coder *c) {
  digits[digit_count++] = (uint8_t)(c->number >> TOP_DIGIT);
  c->number = c->number % (1u << TOP_DIGIT) << DIGIT_BITS, c->range <<= DIGIT_BITS;
}

static uint32_t decide(coder *c, uint32_t broad, uint32_t narrow, uint32_t bit) {
  uint32_t *b = totals[broad], *n = totals[narrow];
  if (pricing) {
    uint32_t prior = (2 * b[bit] + 1) * 2048 / (b[0] + b[1] + 1);
    price += log_of(4096) - log_of(1 + (n[bit] * 4096 + 6 * prior) / (n[0] + n[1] + 6));
    return bit;
  }
  uint32_t part = split_range(c, broad, narrow);
  c->range = bit ? c->range - part : part;
  if (bit && (c->number += part) >> WINDOW_BITS) {
    c->number -= 1u << WINDOW_BITS;
    for (uint32_t at = digit_count; ++digits[--at] >> DIGIT_BITS;) digits[at] = 0;
  }
  while (!(c->range >> TOP_DIGIT)) write_digit(c);
  record(broad, narrow, bit);
  b[bit]++, n[bit]++;
  return bit;
}

/* The cheapest way found to each place, as its last step. */
static step best[MOST_BYTES + 1];
static uint32_t best_price[MOST_BYTES + 1];

static void offer(uint32_t at, step s) {
  price = best_price[at];
  s = code_step(s, best[at], module + at);
  if (price < best_price[at + s.length]) best_price[at + s.length] = price, best[at + s.length] = s;
}

/* Offers the copies from one distance that are longer than `done`, and returns the longest. */
static uint32_t offer_copies(uint32_t at, uint32_t kind, uint32_t distance, uint32_t done) {
  const uint8_t *here = module + at, *there = here - distance;
  uint32_t length = 0;
  while (at + length < size && length < MOST_LENGTH && here[length] == there[length]) length++;
  while (done < length) offer(at, (step){kind, ++done, distance, 0});
  return done;
}

static void choose_steps(void) {
  static uint32_t latest[1 << 16], earlier[MOST_BYTES]; /* places that start alike; 0 ends a list */
  memset(latest, 0, sizeof latest);
  memset(best_price, 0xff, sizeof best_price);
  pricing = true, best[start] = NO_STEP, best_price[start] = 0;
  for (uint32_t at = 0; at < size; at++) {
    uint32_t *first = &latest[module[at] << 8 | module[at + 1]], longest = 1, tried = 0;
    earlier[at] = *first, *first = at;
    if (at < start) continue;
    offer(at, (step){LITERAL, 1, 0, module[at]});
    if (at) offer_copies(at, COPY_AS_FAR, best[at].distance, 0);
    for (uint32_t from = earlier[at]; from && at - from <= MOST_DISTANCE; from = earlier[from]) {
      if (++tried > MOST_CANDIDATES) break;
      longest = offer_copies(at, COPY, at - from, longest);
    }
  }
}

static void write_steps(void) {
  static uint32_t next[MOST_BYTES];
  for (uint32_t at = size; at > start; at -= best[at].length) next[at - best[at].length] = at;
  memcpy(cells, taught, sizeof cells), memset(totals, 0, sizeof totals);
  pricing = false, state = (coder){1u << TOP_DIGIT, 0}, digit_count = 0;
  code_size(size - start);
  for (uint32_t at = start; at < size; at = next[at])
    code_step(best[next[at]], best[at], module + at);
  for (int bits = 0; bits < WINDOW_BITS; bits += DIGIT_BITS) write_digit(&state);
}

int main(int count, char **sizes) {
  const size_t total = fread(module, 1, MOST_BYTES, stdin);
  for (int which = 1; which < count; which++, start = size) {
    size += (uint32_t)atoi(sizes[which]);
    if (size - start < 256 || total == MOST_BYTES)
      return fputs("a module of this size cannot be packed\n", stderr), 1;
    for (int pass = 0; pass < PASSES; pass++) choose_steps(), write_steps();
    memcpy(taught, cells, sizeof cells);
    if (start) putchar(' ');
    /* The range starts a digit short of the window, so the first digit is always 0. */
    for (uint32_t i = 1; i < digit_count; i++) putchar(CHARACTER_OF(digits[i]));
  }
}
