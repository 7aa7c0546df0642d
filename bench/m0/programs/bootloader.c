/* The smallest bootloader: it verifies the image in a slot, and returns the status. */
#include <curve9767.h>

enum { SLOT_BYTES = 32768 };

/* The link defines the slot's address, and programs.ts writes the key into the linked program. */
extern const uint8_t slot[SLOT_BYTES];
static const uint8_t release_keys[1][CURVE9767_PUBLIC_KEY_BYTES] = {{1}};

int main(void) {
  static const curve9767_image_policy POLICY = {release_keys, 1, "sensor", 1};
  curve9767_image image;
  return (int)curve9767_verify_image(&image, slot, SLOT_BYTES, &POLICY);
}
