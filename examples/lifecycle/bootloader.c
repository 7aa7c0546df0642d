/* Starts the application only if the slot holds an authentic image of at least the minimum version.
 * build.ts defines SLOT_ADDRESS, SLOT_BYTES and RELEASE_KEYS, and device.ts is the update server.
 */
#include "../device/firmware/counter.h"

#define SLOT ((const uint8_t *)SLOT_ADDRESS)

static const uint8_t PUBLIC_KEYS[][CURVE9767_PUBLIC_KEY_BYTES] = {RELEASE_KEYS};

/* The device sends a byte: a page index, one of these requests, or RESULT plus a status. */
enum { RESULT = 0x80, REQUEST_PAGE_COUNT = 0xff };
enum { PAGE_WORDS = FLASH_PAGE_BYTES / sizeof(uint32_t) };

static void send_byte(unsigned value) { board_send(&(uint8_t){(uint8_t)value}, 1); }

static void receive_page(uint32_t page[PAGE_WORDS], size_t index) {
  send_byte(index);
  board_receive(page, FLASH_PAGE_BYTES);
}

/* The first pass writes nothing, so a rejected update leaves the application in place. */
static curve9767_status verify_update(size_t page_count, const curve9767_image_policy *policy) {
  curve9767_image_verifier verifier;
  curve9767_image_info info;
  curve9767_status status = curve9767_image_verifier_init(&verifier, SLOT_BYTES);
  for (size_t index = 0; !status && index < page_count; index++) {
    uint32_t page[PAGE_WORDS];
    receive_page(page, index);
    status = curve9767_image_verifier_update(&verifier, page, sizeof page);
  }
  return status ? status : curve9767_image_verifier_final(&info, &verifier, policy);
}

/* The second pass. The server may now send other bytes, so the slot is verified again before it is
 * started. The header is erased first and programmed last, so a partial image has no magic string
 * and is rejected without hashing. */
static void write_slot(size_t page_count) {
  board_erase_page(SLOT);
  for (size_t index = page_count; index--;) {
    const uint32_t *destination = (const uint32_t *)SLOT_ADDRESS + (index * PAGE_WORDS);
    uint32_t page[PAGE_WORDS];
    receive_page(page, index);
    if (index) board_erase_page(destination);
    for (size_t i = PAGE_WORDS; i--;) board_program_word(&destination[i], page[i]);
  }
}

static void receive_update(const curve9767_image_policy *policy) {
  uint8_t page_count;
  send_byte(REQUEST_PAGE_COUNT);
  board_receive(&page_count, sizeof page_count);
  const curve9767_status status = verify_update(page_count, policy);
  if (!status) write_slot(page_count); /* the verifier has checked that it fits */
  send_byte(RESULT + status);
}

/* An application is linked to run after a header of one page, and starts with its stack pointer
 * and its reset vector. */
static bool is_startable(const curve9767_image *image) {
  return image->payload == (const uint8_t *)SLOT + FLASH_PAGE_BYTES && image->payload_length >= 8;
}

int main(void) {
  const flash_counter *min_version = &board_storage()->min_version;
  board_start();
  for (bool is_update_requested = board_is_button_pressed();; is_update_requested = false) {
    curve9767_image_policy policy = {.public_keys = PUBLIC_KEYS,
                                     .key_count = sizeof PUBLIC_KEYS / sizeof *PUBLIC_KEYS,
                                     .product = "thermometer",
                                     .min_version = read_counter(min_version)};
    curve9767_image image;
    /* The minimum rises before the application runs, and before another update is accepted. */
    if (!curve9767_verify_image(&image, SLOT, SLOT_BYTES, &policy) && is_startable(&image) &&
        raise_counter(min_version, image.version)) {
      if (!is_update_requested) board_start_program(image.payload);
      policy.min_version = image.version;
    }
    receive_update(&policy);
  }
}
