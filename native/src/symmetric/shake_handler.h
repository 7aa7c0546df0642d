/* SHAKE256 of two strings in a row, which every curve needs for the checksum of an exported key. */
#pragma once
#include "../runtime/handler.h"
#include "sponge.h"

/* Ends the input, and fills the call's LONG_OUTPUT. */
LOCAL void squeeze_output(sponge *s, uint8_t padding, const call *c) {
  sponge_pad(s, padding);
  for (size_t done = 0, step; done < c->output_length; done += step) {
    step = MIN(c->output_length - done, SOURCE_PIECE);
    sponge_squeeze(s, SAME(get_output_chunk(c, done)), step);
    flush_output(c, done, step);
  }
}

HANDLER(shake) {
  sponge s;
  sponge_reset(&s);
  for (int i = 0; i < MAX_DATA; i++) sponge_absorb_source(&s, &c->data[i], 1);
  squeeze_output(&s, PAD_SHAKE, c);
  return ALL_VALID;
}
