/* All that the firmware needs from its hardware. Replace board.c to move it to a real board. */
#pragma once
#include <curve9767.h>
#include <stdbool.h>

enum { FLASH_PAGE_BYTES = 256 };

/* Written to each device at the factory. */
typedef struct {
  uint8_t secret[32];                          /* the seed of its key, or a PSK */
  uint8_t gateway[CURVE9767_PUBLIC_KEY_BYTES]; /* the one peer that it trusts */
  uint8_t generator_secret[32];                /* for curve9767_rng_init alone */
} provisioning;

typedef struct {
  uint32_t value, complement;
} counter_record;

/* See counter.h. */
typedef struct {
  volatile counter_record pages[2][FLASH_PAGE_BYTES / sizeof(counter_record)];
} flash_counter;

/* The flash pages that no update overwrites. */
typedef struct {
  provisioning factory;
  _Alignas(FLASH_PAGE_BYTES) flash_counter boot_count;
  flash_counter min_version;
} storage;

const storage *board_storage(void);
const provisioning *board_provisioning(void);

void board_start(void);
void board_send(const void *bytes, size_t length);
void board_receive(void *bytes, size_t length);
void board_log(const char *line);

/* Samples a noise source of any quality. */
void board_read_entropy(uint8_t *bytes, size_t length);

/* Each blocks until the operation is complete. */
void board_erase_page(const volatile void *page);
void board_program_word(const volatile void *address, uint32_t value);

bool board_is_button_pressed(void);

/* Starts the program whose vector table is at `vectors`. */
_Noreturn void board_start_program(const void *vectors);

int32_t board_millidegrees(void);
