/* Prints the version, and then the description of each status from -1 to 39. */
#include <curve9767.h>
#include <stdio.h>

int main(void) {
  printf("%s %d\n", CURVE9767_VERSION_STRING, CURVE9767_VERSION_NUMBER);
  for (int status = -1; status < 40; status++) {
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the input under test */
    puts(curve9767_status_to_string((curve9767_status)status));
  }
  return 0;
}
