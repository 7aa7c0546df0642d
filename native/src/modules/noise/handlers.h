/* The handlers of manifest.ts's operations. */
#pragma once
#include "patterns.h"
#include "window.h"

enum { MOST_NAME_BYTES = 64 };

HANDLER(start) {
  handshake *s = (handshake *)OUT;
  const size_t length = DATA(start, name)->length;
  if (length > MOST_NAME_BYTES) return 0;
  uint8_t name[MOST_NAME_BYTES] = {0};
  if (length) copy_bytes(name, source_read(DATA(start, name), 0, 0, length), length);
  zero_bytes(s, sizeof *s);
  s->flags = c->ARG(start, role) & INITIATOR;
  if (!read_name(s, name, length)) return 0;

  if (length > SHA256_BYTES) {
    const strings digest = SAME(s->hash);
    sha256 hash;
    sha256_start(&hash, c->features), sha256_update_all(&hash, name, length);
    sha256_finish(&hash, &digest, SHA256_BYTES);
  } else {
    copy_bytes(s->hash, name, SHA256_BYTES);
  }
  copy_bytes(s->sending.key, s->hash, SHA256_BYTES);
  mix_hash_source(s, DATA(start, prologue), c->features);
  if (s->requirements & REQUIRES_KEY) copy_bytes(s->own + DH_BYTES, IN(start, publicKey), DH_BYTES);
  if (s->requirements & REQUIRES_PEER) copy_bytes(s->peer, IN(start, peer), DH_BYTES);
  if (has_psk(s)) copy_bytes(s->psk, IN(start, psk), sizeof s->psk);

  const uint8_t *keys[] = {s->own + DH_BYTES, s->peer};
  const bool responder = !(s->flags & INITIATOR);
  for (size_t side = 0; side < 2; side++) {
    if (name[LETTERS_AT + side] == 'K') mix_hash(s, keys[side ^ responder], DH_BYTES, c->features);
  }
  if (has_psk(s) && !s->psk_place) mix_psk(s, c->features);
  return begin_message(s, c);
}

/* Completes a message whose tags are verified, and whose static key, if any, is trusted. */
LOCAL uint32_t end_message(handshake *s, const call *c) {
  if ((s->flags & (BOUND | WRITING)) == BOUND) s->flags |= PROVED;
  s->token++;
  s->message++;
  return begin_message(s, c);
}

/* The output may be the first input. */
HANDLER(advance) {
  handshake *s = (handshake *)OUT;
  if (OUT != IN(advance, state)) copy_bytes(s, IN(advance, state), sizeof *s);
  const uint8_t request = s->request;
  if (c->ARG(advance, request) != request || request == REQUEST_NONE) return 0;
  if (request == REQUEST_TRUST) return end_message(s, c);
  if (request & REQUEST_KEY_CHECK) {
    const bool has_unchecked_key = s->flags & NEW_PEER && !(request & PEER_STATIC);
    s->request = has_unchecked_key ? REQUEST_KEY_CHECK | PEER_STATIC : REQUEST_PAYLOAD;
    return ALL_VALID;
  }
  if (request != REQUEST_MESSAGE && request != REQUEST_PAYLOAD) {
    return run_tokens(s, c, IN(advance, value));
  }
  source message = *DATA(advance, message);
  if (message.length < MAX(s->overhead, s->used) || message.length > MAX_MESSAGE_BYTES) return 0;
  if (request == REQUEST_MESSAGE) return run_tokens(s, c, NULL);

  message.start += s->used, message.length -= s->used;
  mix_hash_source(s, &message, c->features);
  if (s->flags & KEYED) s->receiving.count[0]++;
  if (!(s->flags & NEW_PEER)) return end_message(s, c);
  s->request = REQUEST_TRUST;
  return ALL_VALID;
}

HANDLER(getProvedPeer) {
  copy_bytes(OUT, IN(getProvedPeer, state) + STATE_PEER_STATIC_OFFSET, DH_BYTES);
  return is_peer_proved(IN(getProvedPeer, state));
}

/* Whether a message of one length has a text of the other. */
LOCAL bool fits(size_t message, size_t text, size_t overhead, size_t most) {
  return message >= overhead && message - overhead == text && message <= most;
}

HANDLER(payload) {
  const handshake *s = (const handshake *)IN(payload, state);
  const bool writing = s->flags & WRITING, keyed = s->flags & KEYED;
  const size_t given = DATA(payload, text)->length, made = c->output_length,
               length = writing ? given : made;
  /* Only a third message lacks an ephemeral key. */
  const size_t own_from = s->message < 2 ? 0 : DH_BYTES;
  if (s->request != REQUEST_PAYLOAD || c->ARG(payload, direction) != (s->flags & WRITING) ||
      own_from + s->used > sizeof s->own ||
      !fits(writing ? made : given, length, s->used + tag_if(keyed), MAX_MESSAGE_BYTES)) {
    return output_keep_if(c, 0);
  }
  const source aad = source_of(s->hash, sizeof s->hash, 0);
  aead_message m = {.aad = &aad, .text = DATA(payload, text), .length = length};
  *(writing ? &m.to : &m.from) = s->used;
  if (writing && s->used) write_output(c, 0, s->own + own_from, s->used);
  if (keyed) return output_keep_if(c, run_cipher(c, &s->receiving, &m, writing));
  for (size_t done = 0, step; done < length; done += step) {
    step = MIN(length - done, SOURCE_PIECE);
    write_output(c, m.to + done, source_read(m.text, 0, m.from + done, step), step);
  }
  return ALL_VALID;
}

/* Returns true if the lengths agree. The last count is reserved. */
LOCAL bool can_transport(const cipher *with, size_t prefix_length, size_t message_length,
                         size_t text_length) {
  uint8_t all_set = 0xff;
  UNROLL_IF_NATIVE for (size_t i = 0; i < sizeof with->count; i++) all_set &= with->count[i];
  return all_set != 0xff && fits(message_length, text_length, prefix_length + TAG_BYTES,
                                 prefix_length + MAX_MESSAGE_BYTES);
}

static const source NO_AAD = {0};

HANDLER(encrypt) {
  cipher *with = (cipher *)IN(encrypt, cipher);
  const source *plaintext = DATA(encrypt, plaintext);
  const size_t prefix_length = c->ARG(encrypt, prefixLength);
  const bool is_datagram = prefix_length == NUMBER_PREFIX_BYTES;
  aead_message m = {
      .aad = &NO_AAD, .text = plaintext, .to = prefix_length, .length = plaintext->length};
  if ((prefix_length && prefix_length != LENGTH_PREFIX_BYTES && !is_datagram) ||
      !can_transport(with, prefix_length, c->output_length, m.length)) {
    return output_keep_if(c, 0);
  }
  const uint8_t length[] = {(uint8_t)((m.length + TAG_BYTES) >> 8),
                            (uint8_t)(m.length + TAG_BYTES)};
  if (prefix_length) write_output(c, 0, is_datagram ? with->count : length, prefix_length);
  run_cipher(c, with, &m, true);
  /* The count is public here, and not all ones. */
  for (uint8_t *byte = with->count; !++*byte;) byte++;
  return ALL_VALID;
}

HANDLER(decrypt) {
  cipher *with = (cipher *)IN(decrypt, cipher);
  aead_message m = {.aad = &NO_AAD, .text = DATA(decrypt, message), .length = c->output_length};
  if (!can_transport(with, 0, m.text->length, m.length)) return output_keep_if(c, 0);
  const uint32_t valid = output_keep_if(c, run_cipher(c, with, &m, false));
  add_to_count(with->count, valid & 1);
  return valid;
}

/* The output may overlap `number`. */
HANDLER(decryptDatagram) {
  cipher *with = (cipher *)IN(decryptDatagram, cipher);
  uint8_t *window = IN(decryptDatagram, window);
  aead_message m = {.aad = &NO_AAD,
                    .text = DATA(decryptDatagram, message),
                    .from = NUMBER_PREFIX_BYTES,
                    .length = c->output_length};
  uint64_t next;
  uint64_t number;
  copy_bytes(&next, with->count, sizeof next);
  copy_bytes(&number, IN(decryptDatagram, number), sizeof number);
  if (!fits(m.text->length, m.length, m.from + TAG_BYTES, m.from + MAX_MESSAGE_BYTES) ||
      is_number_rejected(window, next, number)) {
    return output_keep_if(c, 0);
  }
  copy_bytes(with->count, &number, sizeof number);
  const uint32_t valid = output_keep_if(c, run_cipher(c, with, &m, false));
  next = record_number(window, next, number, valid);
  copy_bytes(with->count, &next, sizeof next);
  return valid;
}
