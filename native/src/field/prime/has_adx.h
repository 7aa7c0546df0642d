/* Where the mulx/adx assembly is built. MemorySanitizer cannot follow assembly. */
#pragma once

#if defined(__x86_64__) && defined(__ELF__) && !defined(C9767_NO_ASM)
#define HAS_ADX_ASSEMBLY 1
#else
#define HAS_ADX_ASSEMBLY 0
#endif
