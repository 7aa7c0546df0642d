/* This module in the small build, for bare metal, as one file. */
#include "../../../firmware/small_build.h"

#define WAYS 1
#define WINDOW (COMPACT_BUILD ? 3 : 4)

#if THUMB_KERNELS && COMPACT_BUILD
#include "../../../firmware/kernel_compact.h"
#elif THUMB_KERNELS
#include "../../../firmware/kernel_armv6m.h"
#else
#include "../../../firmware/kernel_portable.h"
#endif

/* The compact build takes only the layout of prepared keys from these, and links no table. */
#if defined(CURVE9767_TABLE_SMALL)
#include "../../../firmware/generated/table_small.h"
#elif defined(CURVE9767_TABLE_LARGE)
#include "../../group/curve9767/generated/base_table.c"
#else
#include "../../../firmware/generated/table_medium.h"
#endif

#include "handlers.h"

#include "../../../firmware/run.h"

#include "public/bytes.c"
#include "public/group.c"
#include "public/key_exchange.c"
#include "public/keys.c"
#include "public/migrate.c"
#include "public/signatures.c"

_Static_assert(sizeof(comb_table) == PREPARED_TABLE_BYTES && COMB_TEETH == PREPARED_TEETH,
               "a peer's tables are laid out as the base point's are");
