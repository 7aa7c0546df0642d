/* Calls of the field's assembly. Its routines save next to nothing: a formula saves its registers
 * once, for all its steps. Each has a list of those that it changes, which never has r9. */
#pragma once

#define CHANGES_MOST "r4", "r5", "r6", "r8", "r10", "r11", "r12", "lr", "cc", "memory"
#define DSP_ROUTINE(name) "bl c9767_dsp_" #name

/* The routines for ARMv6-M change r7 too. No macro tells whether that is the frame pointer, so it
 * is saved, unless the build says that it is not. */
#ifdef C9767_NO_FRAME_POINTER
#define ROUTINE(name) "bl c9767_" #name
#define AND_R7 "r7",
#else
#define ROUTINE(name) "push {r7}\n bl c9767_" #name "\n pop {r7}"
#define AND_R7
#endif
#define CHANGES_LOW AND_R7 "r4", "r5", "r6", "r12", "lr", "cc", "memory"
#define CHANGES_ALL AND_R7 CHANGES_MOST

#define IN_REGISTER(n) register uintptr_t r##n __asm__("r" #n) = words[n]

#define CALL_2(routine, a, b, clobbers)                                                            \
  const uintptr_t words[] = {(uintptr_t)(a), (uintptr_t)(b)};                                      \
  IN_REGISTER(0);                                                                                  \
  IN_REGISTER(1);                                                                                  \
  __asm__ volatile(routine : "+r"(r0), "+r"(r1) : : "r2", "r3", clobbers)
#define CALL_3(routine, a, b, c, clobbers)                                                         \
  const uintptr_t words[] = {(uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c)};                      \
  IN_REGISTER(0);                                                                                  \
  IN_REGISTER(1);                                                                                  \
  IN_REGISTER(2);                                                                                  \
  __asm__ volatile(routine : "+r"(r0), "+r"(r1), "+r"(r2) : : "r3", clobbers)
#define CALL_4(routine, a, b, c, d, clobbers)                                                      \
  const uintptr_t words[] = {(uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d)};      \
  IN_REGISTER(0);                                                                                  \
  IN_REGISTER(1);                                                                                  \
  IN_REGISTER(2);                                                                                  \
  IN_REGISTER(3);                                                                                  \
  __asm__ volatile(routine : "+r"(r0), "+r"(r1), "+r"(r2), "+r"(r3) : : clobbers)
