/* Whether the engine computes what plain C did. wasm/link.ts defines PROBES. */
#include "../export.h"
#include <stdbool.h>
#include <stdint.h>

#define DECLARE(probe, answer) uint64_t probe(void);
PROBES(DECLARE)

#define AND_PASSES(probe, answer) &&probe() == answer
EXPORT(passes_probes) bool passes_probes(void) { return true PROBES(AND_PASSES); }
