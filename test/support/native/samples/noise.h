/* Valid random calls of the Noise module. A state is one from the second message of IXpsk2, which
 * has every kind of token. Both sides are given the same random bytes for each exchange. */
#pragma once
#include "../calls.h"

enum { NOISE_STATE = 304, NOISE_REQUEST_OFFSET = 288, NOISE_OVERHEAD_AT = 291, NOISE_TAG = 16 };
enum {
  NOISE_KEY_CHECK = 8,
  NOISE_TRUST = 16,
  NOISE_PROVED = 32,
  NOISE_CIPHER = 40,
  NOISE_NUMBER = 8
};
enum { NOISE_EPHEMERAL = 1, NOISE_MESSAGE, NOISE_PAYLOAD, NOISE_WRITING = 2, NOISE_OVERHEAD = 96 };
static const char NOISE_NAME[] = "Noise_IXpsk2_9767_ChaChaPoly_SHA256";

LOCAL void noise_valid(const backend *b, uint8_t *to, const value *v) {
  (void)b;
  if (is_kind(v, "name")) memcpy(to, NOISE_NAME, (size_t)v->bytes);
  if (is_kind(v, "cipher")) to[NOISE_CIPHER - 1] = 0;
  if (is_kind(v, "number")) to[7] = 1;
}

/* The last counts, the first and last numbers, and any place in any pattern. */
LOCAL void noise_edge(const backend *b, uint8_t *input, const value *v, size_t which) {
  (void)b;
  if (is_kind(v, "state")) input[NOISE_REQUEST_OFFSET + 1 + which % 8] = (uint8_t)random_below(14);
  if (is_kind(v, "cipher") || is_kind(v, "number")) {
    memset(input + v->bytes - 8, which % 2 ? 0xff : 0, 8);
    input[v->bytes - 8] ^= (uint8_t)(which / 2 % 3);
  }
}

LOCAL size_t noise_output_length(size_t data[MAX_DATA], uint32_t option, size_t any) {
  const size_t prefix = is_named(sampled, "decryptDatagram") ? NOISE_NUMBER : option % 16;
  const size_t overhead =
      sampled->inputs[0].bytes == NOISE_STATE ? NOISE_OVERHEAD : prefix + NOISE_TAG;
  if (is_named(sampled, "start") || is_named(sampled, "getProvedPeer")) return any;
  if (is_named(sampled, "encrypt") || (is_named(sampled, "payload") && option)) {
    return data[0] + overhead;
  }
  data[0] += overhead;
  return any;
}

LOCAL void noise_run(const backend *b, const char *name, uint32_t option, uint8_t *output,
                     size_t length, uint8_t *input, uint8_t *other, source data) {
  uint8_t valid;
  call c = {.count = 1,
            .option = option,
            .inputs = {{input, 0}, {other, 0}, {other, 0}},
            .data = {data},
            .output = {output, 0},
            .output_length = length,
            .valid = {&valid, 0}};
  c9767_run(b, (operation)(operation_named(name) - DETAILS), &c);
  EXPECT(valid);
}

LOCAL void noise_run_to(const backend *b, uint8_t *state, uint32_t stop, uint8_t *given,
                        source message) {
  for (uint8_t wants; (wants = state[NOISE_REQUEST_OFFSET]) != stop && wants != NOISE_PAYLOAD;) {
    noise_run(b, "advance", wants, state, NOISE_STATE, state, given, message);
  }
}

/* Leaves the writer's or the reader's state where it wants `stop`, and the message in `text`. */
LOCAL void noise_play(const backend *b, uint8_t *state, uint32_t stop, bool writing, uint8_t *given,
                      uint8_t *text, size_t length) {
  static uint8_t payload[MAX_EXTERNAL_BYTES], scrap[MAX_EXTERNAL_BYTES];
  uint8_t sides[2][NOISE_STATE], first[NOISE_OVERHEAD];
  for (uint32_t side = 0; side < 2; side++) {
    noise_run(b, "start", side, sides[side], NOISE_STATE, given, given,
              source_of(NOISE_NAME, sizeof NOISE_NAME - 1, 0));
  }
  source message = source_of(first, sizeof first, 0);
  noise_run_to(b, sides[1], NOISE_PAYLOAD, given, message);
  noise_run(b, "payload", NOISE_WRITING, first, sizeof first, sides[1], NULL, source_of(0, 0, 0));
  if (stop == NOISE_KEY_CHECK) { /* only a first message has one */
    noise_run_to(b, sides[0], stop, given, message);
    memcpy(state, sides[0], NOISE_STATE);
    return;
  }
  for (size_t side = 0; side < 2; side++) {
    noise_run_to(b, sides[side], NOISE_PAYLOAD, given, message);
    noise_run(b, "advance", NOISE_PAYLOAD, sides[side], NOISE_STATE, sides[side], given, message);
  }
  noise_run_to(b, sides[0], stop, given, message);
  memcpy(state, sides[0], NOISE_STATE);
  if (writing) return;
  noise_run_to(b, sides[0], NOISE_PAYLOAD, given, message);
  random_bytes(payload, length - NOISE_OVERHEAD);
  noise_run(b, "payload", NOISE_WRITING, scrap, length, sides[0], NULL,
            source_of(payload, length - NOISE_OVERHEAD, 0));
  message = source_of(memcpy(text, scrap, length), length, 0);
  noise_run_to(b, sides[1], stop, given, message);
  if (stop == NOISE_TRUST) {
    noise_run(b, "advance", NOISE_PAYLOAD, sides[1], NOISE_STATE, sides[1], given, message);
  }
  memcpy(state, sides[1], NOISE_STATE);
}

LOCAL void noise_finish(const backend *b, sample *s) {
  static uint8_t plaintext[MAX_EXTERNAL_BYTES];
  const uint32_t option = option_of(s);
  for (size_t i = 0; i < s->count && option <= NOISE_TRUST; i++) {
    uint8_t *first = input_of(s, i, 0), *text = data_of(s, i, 0), given[32];
    random_bytes(given, sizeof given);
    if (is_named(sampled, "advance")) {
      /* The static key follows the writer's 6 and the reader's 5, and the PSK the reader's 6. */
      const bool writing =
          option == NOISE_EPHEMERAL || option == 4 || (option == 6 && !s->external_length[0]);
      noise_play(b, first, option, writing, input_of(s, i, 1), text, length_of(s, 0));
    } else if (is_named(sampled, "payload")) {
      noise_play(b, first, NOISE_PAYLOAD, option, given, text, length_of(s, 0));
    } else if (is_named(sampled, "getProvedPeer")) {
      noise_play(b, first, NOISE_TRUST, false, given, plaintext, NOISE_OVERHEAD);
      noise_run(b, "advance", NOISE_TRUST, first, NOISE_STATE, first, given, source_of(0, 0, 0));
      first[NOISE_REQUEST_OFFSET + 1] &= (uint8_t)~NOISE_PROVED; /* so that the count decides */
      first[2 * NOISE_CIPHER - 1] = 1;
    } else if (is_named(sampled, "decrypt") || is_named(sampled, "decryptDatagram")) {
      const uint32_t prefix = is_named(sampled, "decrypt") ? 0 : NOISE_NUMBER;
      uint8_t sender[NOISE_CIPHER]; /* a copy, whose count `encrypt` advances */
      memcpy(sender, first, sizeof sender);
      if (prefix) memcpy(sender + NOISE_CIPHER - prefix, input_of(s, i, 2), prefix);
      random_bytes(plaintext, output_length(s));
      noise_run(b, "encrypt", prefix, text, length_of(s, 0), sender, NULL,
                source_of(plaintext, output_length(s), 0));
    }
  }
}

static const sampler noise_samples = {noise_valid, noise_edge, noise_output_length, noise_finish};
