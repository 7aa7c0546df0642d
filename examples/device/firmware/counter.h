/* A monotonic counter in two flash pages. After a power cut during a write, it holds either the old
 * value or the new one. */
#pragma once
#include "board.h"

/* Returns the highest value that was written, or 0 if there is none. */
uint32_t read_counter(const flash_counter *counter);

/* Raises the counter to at least `value`. Returns false if the flash does not hold it afterwards.
 */
bool raise_counter(const flash_counter *counter, uint32_t value);
