/* Runs every operation with its secrets marked as undefined. Valgrind or MemorySanitizer then
 * reports any branch or address that depends on them. The core declassifies nothing: even whether
 * an item is valid stays a mask until the binding reads it. */
#include "secrets.h"

#ifdef VALGRIND
#include <valgrind/memcheck.h>
static void mark_secret(uint8_t *bytes, size_t size) { VALGRIND_MAKE_MEM_UNDEFINED(bytes, size); }
static void mark_public(uint8_t *bytes, size_t size) { VALGRIND_MAKE_MEM_DEFINED(bytes, size); }
static bool is_marked(uint8_t *byte) {
  uint8_t bits = 0;
  return VALGRIND_GET_VBITS(byte, &bits, 1) == 1 && bits;
}
#else
#include <sanitizer/msan_interface.h>
static void mark_secret(uint8_t *bytes, size_t size) { __msan_poison(bytes, size); }
static void mark_public(uint8_t *bytes, size_t size) { __msan_unpoison(bytes, size); }
static bool is_marked(uint8_t *byte) { return __msan_test_shadow(byte, 1) == 0; }
#endif

static void mark_value(sample *s, uint8_t *bytes, size_t secret, size_t size) {
  (void)s, (void)size;
  mark_secret(bytes, secret);
}

MAIN {
  static sample s;
  FOR_MODULES FOR_RUNNABLE_BACKENDS(b) {
    FOR_SECRET_CALLS(b, op, option, count) {
      sample_make(&s, op, *option, count);
      visit_values(&s, mark_value);
      sample_run(&s, b);
      /* A tool that lost the marks on the way would pass anything. */
      bool marked = false;
      for (size_t at = 0; at < MAX(output_length(&s), 1); at++) {
        marked |= is_marked(output_of(&s, 0) + at);
      }
      if (!marked) printf("%s on %s lost its marks\n", title_of(op, count), b->name);
      mark_public((uint8_t *)&s, sizeof s);
      EXPECT(*valid_of(&s, 0));
    }
    puts(b->name);
  }
  return 0;
}
