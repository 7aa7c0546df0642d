/* The one unit. It takes the CPU's instructions for SHA-256 where a back end allows them. */
#include "generated/sha256.h"

#define UNIT portable
#define WAYS 1
#include "handlers.h"

#include "../../runtime/unit.h"
