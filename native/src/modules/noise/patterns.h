/* The interactive fundamental patterns (section 7.5), and the machine that runs them (5.3 and 9).
 */
#pragma once
#include "state.h"

/* An exchange is named for the initiator's key and then the responder's. END ends a message. */
enum { NONE, E, S, END, EE, SE, ES, SS };
enum { PATTERN_COUNT = 12, MOST_TOKENS = 12 };

/* A row's letters follow from its place. Each K is a static key that is known beforehand. */
static const char FIRST_LETTERS[] = "NKXI", SECOND_LETTERS[] = "NKX";
static const uint8_t PATTERNS[PATTERN_COUNT][MOST_TOKENS] = {
    /* NN */ {E, END, E, EE, END},
    /* NK */ {E, ES, END, E, EE, END},
    /* NX */ {E, END, E, EE, S, ES, END},
    /* KN */ {E, END, E, EE, SE, END},
    /* KK */ {E, ES, SS, END, E, EE, SE, END},
    /* KX */ {E, END, E, EE, SE, S, ES, END},
    /* XN */ {E, END, E, EE, END, S, SE, END},
    /* XK */ {E, ES, END, E, EE, END, S, SE, END},
    /* XX */ {E, END, E, EE, S, ES, END, S, SE, END},
    /* IN */ {E, S, END, E, EE, SE, END},
    /* IK */ {E, ES, S, SS, END, E, EE, SE, END},
    /* IX */ {E, S, END, E, EE, SE, S, ES, END},
};

/* NONE past the end, so that no state leads outside the table. */
LOCAL uint8_t token_at(const handshake *s, size_t place) {
  return s->pattern < PATTERN_COUNT && place < MOST_TOKENS ? PATTERNS[s->pattern][place] : NONE;
}

/* An exchange's token as this side requests it. */
LOCAL uint8_t exchange_of(const handshake *s, uint8_t token) {
  _Static_assert(+EE == REQUEST_EXCHANGE && SE == (EE | OWN_STATIC) && ES == (EE | PEER_STATIC),
                 "the initiator's are the same");
  return s->flags & INITIATOR || token == EE || token == SS ? token : token ^ SE ^ ES;
}

LOCAL bool has_psk(const handshake *s) { return s->requirements & REQUIRES_PSK; }
LOCAL size_t tag_if(bool keyed) { return keyed ? TAG_BYTES : 0; }

/* Finds the overhead of the message that starts here, and whether the ephemeral key has a use. */
OUTLINE void look_ahead(handshake *s) {
  bool keyed = s->flags & KEYED;
  size_t place = s->token, size = 0;
  for (uint8_t token; (token = token_at(s, place)) && token != END; place++) {
    if (token == E || token == S) size += DH_BYTES + tag_if(token == S && keyed);
    keyed |= token >= EE || (token == E && has_psk(s));
  }
  s->overhead = (uint8_t)(size + tag_if(keyed));
  s->flags &= (uint8_t)~KEEPS_EPHEMERAL;
  for (place = s->token; token_at(s, place); place++) {
    const uint8_t token = token_at(s, place);
    if (token >= EE && !(exchange_of(s, token) & OWN_STATIC)) s->flags |= KEEPS_EPHEMERAL;
  }
}

/* The next `size` bytes of the message being read, or NULL if it is too short. */
LOCAL const uint8_t *take(handshake *s, const source *message, size_t size) {
  if (message->length < s->used + size) return NULL;
  s->used += (uint8_t)size;
  return source_read(message, 0, s->used - size, size);
}

LOCAL void mix_ephemeral(handshake *s, const uint8_t key[DH_BYTES], uint32_t features) {
  mix_hash(s, key, DH_BYTES, features);
  if (has_psk(s)) mix_key(s, key, features);
}

/* The token `s`, in either direction. */
OUTLINE uint32_t pass_static(handshake *s, const call *c) {
  const bool writing = s->flags & WRITING, keyed = s->flags & KEYED;
  const size_t size = DH_BYTES + tag_if(keyed);
  uint8_t received[DH_BYTES + TAG_BYTES], *sent = s->own + DH_BYTES;
  uint32_t valid = ALL_VALID;
  if (writing) {
    s->used += (uint8_t)size;
  } else {
    const uint8_t *given = take(s, DATA(advance, message), size);
    if (!given) return 0;
    copy_bytes(received, given, size), copy_bytes(s->peer, received, DH_BYTES);
    s->flags |= NEW_PEER;
  }
  const source text = source_of(writing ? sent : received, size, 0);
  if (keyed) {
    const source aad = source_of(s->hash, sizeof s->hash, 0);
    const call into = {.output = {writing ? sent : s->peer, 0}, .output_length = size};
    aead_message m = {.aad = &aad, .text = &text, .length = DH_BYTES};
    valid = run_cipher(&into, &s->receiving, &m, writing);
    s->receiving.count[0]++;
  }
  mix_hash_source(s, &text, c->features);
  return valid;
}

/* Runs tokens, of which the first may take `given`, until one makes a request. */
OUTLINE uint32_t run_tokens(handshake *s, const call *c, const uint8_t *given) {
  uint32_t valid = ALL_VALID;
  for (uint8_t token; (token = token_at(s, s->token)); s->token++, given = NULL) {
    if (token == END) {
      if (has_psk(s) && s->psk_place == s->message + 1) mix_psk(s, c->features);
      /* A first message may contain keys that no exchange has validated. */
      s->request = s->flags & (WRITING | EXCHANGED) ? REQUEST_PAYLOAD : REQUEST_KEY_CHECK;
      return valid;
    } else if (token == S) {
      valid &= pass_static(s, c);
    } else if (token == E && !(s->flags & WRITING)) {
      const uint8_t *key = take(s, DATA(advance, message), DH_BYTES);
      if (!key) return 0;
      copy_bytes(s->peer_ephemeral, key, DH_BYTES);
      mix_ephemeral(s, s->peer_ephemeral, c->features);
    } else if (!given) {
      s->request = token == E ? REQUEST_EPHEMERAL : exchange_of(s, token);
      return valid;
    } else if (token == E) {
      copy_bytes(s->own, given, DH_BYTES), s->used += DH_BYTES;
      mix_ephemeral(s, s->own, c->features);
    } else {
      mix_key(s, given, c->features), s->flags |= EXCHANGED;
      if (exchange_of(s, token) == (REQUEST_EXCHANGE | PEER_STATIC)) s->flags |= BOUND;
    }
  }
  return 0;
}

/* Goes on to the message at the current token, or to the split if there is none. */
OUTLINE uint32_t begin_message(handshake *s, const call *c) {
  const bool is_ours = s->message % 2 == !(s->flags & INITIATOR);
  s->flags = (uint8_t)((s->flags & ~(WRITING | NEW_PEER)) | (is_ours ? WRITING : 0));
  s->used = 0;
  look_ahead(s);
  if (!token_at(s, s->token)) {
    split(s, c->features);
    s->request = REQUEST_NONE;
    return ALL_VALID;
  }
  s->request = REQUEST_MESSAGE;
  return is_ours ? run_tokens(s, c, NULL) : ALL_VALID;
}

LOCAL size_t place_in(const char *letters, uint8_t letter) {
  size_t place = 0;
  while (letters[place] && letters[place] != (char)letter) place++;
  return place;
}

enum { LETTERS_AT = 6, MODIFIER_AT = 8 };

/* Reads the pattern from a name such as Noise_XXpsk3_25519_ChaChaPoly_SHA256, which is public. */
OUTLINE bool read_name(handshake *s, const uint8_t *name, size_t length) {
  size_t parts = 1;
  for (size_t i = 0; i < length; i++) parts += name[i] == '_';
  if (length < MODIFIER_AT + 5 || parts != 5) return false;
  const size_t first = place_in(FIRST_LETTERS, name[LETTERS_AT]);
  const size_t second = place_in(SECOND_LETTERS, name[LETTERS_AT + 1]);
  if (!FIRST_LETTERS[first] || !SECOND_LETTERS[second]) return false;
  s->pattern = (uint8_t)(3 * first + second);

  const bool initiator = s->flags & INITIATOR;
  const uint8_t own = name[LETTERS_AT + !initiator], other = name[LETTERS_AT + initiator];
  if (own != 'N') s->requirements |= REQUIRES_KEY;
  if (other != 'N') s->requirements |= other == 'K' ? REQUIRES_PEER : REQUIRES_TRUST;
  const uint8_t *rest = name + MODIFIER_AT;
  if (rest[0] == '_') return true;
  s->requirements |= REQUIRES_PSK, s->psk_place = (uint8_t)(rest[3] - '0');
  return rest[0] == 'p' && rest[1] == 's' && rest[2] == 'k' && rest[4] == '_' &&
         s->psk_place <= (name[LETTERS_AT] == 'X' ? 3 : 2);
}
