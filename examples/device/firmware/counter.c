/* A record is a value and its complement. Programming only clears bits and erasing only sets them,
 * so an interrupted operation leaves a record either intact or with a bit set in both words. */
#include "counter.h"

enum { RECORD_COUNT = FLASH_PAGE_BYTES / sizeof(counter_record) };

static uint32_t read_page_maximum(const volatile counter_record *page) {
  uint32_t maximum = 0;
  for (size_t i = 0; i < RECORD_COUNT; i++) {
    const uint32_t value = page[i].value;
    if (value == ~page[i].complement && value > maximum) maximum = value;
  }
  return maximum;
}

static const volatile counter_record *find_erased_record(const volatile counter_record *page) {
  for (size_t i = 0; i < RECORD_COUNT; i++) {
    if ((page[i].value & page[i].complement) == UINT32_MAX) return &page[i];
  }
  return NULL;
}

/* Returns the index of the page that holds the counter's value. */
static size_t find_active_page(const flash_counter *counter) {
  return read_page_maximum(counter->pages[1]) > read_page_maximum(counter->pages[0]);
}

uint32_t read_counter(const flash_counter *counter) {
  return read_page_maximum(counter->pages[find_active_page(counter)]);
}

bool raise_counter(const flash_counter *counter, uint32_t value) {
  if (read_counter(counter) >= value) return true;
  const size_t active_index = find_active_page(counter);
  const volatile counter_record *record = find_erased_record(counter->pages[active_index]);
  if (!record) {
    record = counter->pages[!active_index];
    board_erase_page(record);
  }
  board_program_word(&record->value, value);
  board_program_word(&record->complement, ~value);
  return read_counter(counter) == value;
}
