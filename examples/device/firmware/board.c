/* The emulated board: an RP2040 whose clocks and pins need no setting up, with a noise source and
 * a flash controller, which a real RP2040 lacks. ../hardware.ts is its other side. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

enum { LINK = 0x40034000, CONSOLE = 0x40038000, ADC = 0x4004c000, NOISE_SOURCE = 0x40070000 };
enum { FLASH_ADDRESS = 0x40074000, FLASH_PROGRAM = 0x40074004, FLASH_ERASE = 0x40074008 };
#define GPIO_INPUT 0xd0000004
#define VECTOR_TABLE_OFFSET 0xe000ed08
#ifndef STORAGE_ADDRESS
#define STORAGE_ADDRESS 0x10080000
#endif
enum { UART_DATA = 0, UART_FLAGS = 0x18, UART_LINE = 0x2c, UART_CONTROL = 0x30 };
enum { NOTHING_RECEIVED = 0x10, NO_ROOM = 0x20, EIGHT_BITS_WITH_FIFO = 0x70, BOTH_WAYS_ON = 0x301 };
enum { ADC_CONTROL = 0, ADC_RESULT = 4, THERMOMETER_ON = 0x4003, ADC_START = 4, ADC_READY = 0x100 };

static void start_uart(uint32_t uart) {
  REGISTER(uart + UART_LINE) = EIGHT_BITS_WITH_FIFO;
  REGISTER(uart + UART_CONTROL) = BOTH_WAYS_ON;
}

static void put(uint32_t uart, uint8_t byte) {
  while (REGISTER(uart + UART_FLAGS) & NO_ROOM) continue;
  REGISTER(uart + UART_DATA) = byte;
}

const storage *board_storage(void) { return (const storage *)STORAGE_ADDRESS; }

const provisioning *board_provisioning(void) { return &board_storage()->factory; }

void board_start(void) {
  start_uart(LINK);
  start_uart(CONSOLE);
}

void board_send(const void *bytes, size_t length) {
  for (const uint8_t *next = bytes; length--;) put(LINK, *next++);
}

void board_receive(void *bytes, size_t length) {
  for (uint8_t *next = bytes; length--;) {
    while (REGISTER(LINK + UART_FLAGS) & NOTHING_RECEIVED) continue;
    *next++ = (uint8_t)REGISTER(LINK + UART_DATA);
  }
}

void board_log(const char *line) {
  while (*line) put(CONSOLE, (uint8_t)*line++);
  put(CONSOLE, '\n');
}

void board_read_entropy(uint8_t *bytes, size_t length) {
  while (length--) *bytes++ = (uint8_t)REGISTER(NOISE_SOURCE);
}

void board_erase_page(const volatile void *page) {
  REGISTER(FLASH_ADDRESS) = (uintptr_t)page;
  REGISTER(FLASH_ERASE) = 1;
}

void board_program_word(const volatile void *address, uint32_t value) {
  REGISTER(FLASH_ADDRESS) = (uintptr_t)address;
  REGISTER(FLASH_PROGRAM) = value;
}

bool board_is_button_pressed(void) { return REGISTER(GPIO_INPUT) & 1; }

void board_start_program(const void *vectors) {
  const uint32_t *table = vectors;
  REGISTER(VECTOR_TABLE_OFFSET) = (uintptr_t)table;
  __asm__ volatile("msr msp, %0\nbx %1" : : "r"(table[0]), "r"(table[1]) : "memory");
  __builtin_unreachable();
}

/* The sensor gives 706 mV at 27 degrees, and 1.721 mV less for each one more. A count is 0.806 mV.
 */
int32_t board_millidegrees(void) {
  REGISTER(ADC + ADC_CONTROL) = THERMOMETER_ON | ADC_START;
  while (!(REGISTER(ADC + ADC_CONTROL) & ADC_READY)) continue;
  return 27000 - 468 * ((int32_t)REGISTER(ADC + ADC_RESULT) - 876);
}
