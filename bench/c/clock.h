/* Core cycles without a hardware counter: each time is divided by that of a chain of additions,
 * which take one cycle each, run just before it. */
#pragma once
#define _POSIX_C_SOURCE 199309L
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { SAMPLE_NANOSECONDS = 100000, SAMPLES = 5, CHAIN_LOOPS = 20000, CHAIN_LINKS = 8 };

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double cycle_nanoseconds(void) {
  uint64_t sum = 0, step = 1;
  __asm__("" : "+r"(step)); /* some CPUs fold the addition of a constant away */
  double start = nanoseconds();
  for (int i = 0; i < CHAIN_LOOPS; i++) {
#pragma GCC unroll 8
    for (int link = 0; link < CHAIN_LINKS; link++) {
      sum += step;
      __asm__ volatile("" : "+r"(sum));
    }
  }
  return (nanoseconds() - start) / (CHAIN_LOOPS * CHAIN_LINKS);
}

/* Prints one line for each sample: the title, a tab, and the cycles for one of `items` items. */
#define TIME(title, items, ...)                                                                    \
  for (unsigned repeats = 1, samples = 0, turn = 0; samples < SAMPLES;) {                          \
    double cycle = cycle_nanoseconds(), start = nanoseconds();                                     \
    for (unsigned end = turn + repeats; turn < end; turn++) {                                      \
      __VA_ARGS__;                                                                                 \
      __asm__ volatile("" ::: "memory");                                                           \
    }                                                                                              \
    double took = nanoseconds() - start;                                                           \
    if (took < SAMPLE_NANOSECONDS)                                                                 \
      repeats *= 2;                                                                                \
    else                                                                                           \
      samples++, printf("%s\t%f\n", title, took / cycle / repeats / (items));                      \
  }
