/* Work that is done once, by whichever thread comes first. The others wait for it. */
#pragma once
#include "compiler.h"

typedef int once;
enum { ONCE_NEW, ONCE_UNDER_WAY, ONCE_DONE };

/* True for the one caller that must do the work and then call once_end. */
INLINE bool once_begin(once *state) {
  for (;;) {
    once seen = __atomic_load_n(state, __ATOMIC_ACQUIRE);
    if (seen == ONCE_DONE) return false;
    if (seen == ONCE_NEW && __atomic_compare_exchange_n(state, &seen, ONCE_UNDER_WAY, false,
                                                        __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
      return true;
    }
  }
}

INLINE void once_end(once *state) { __atomic_store_n(state, ONCE_DONE, __ATOMIC_RELEASE); }
