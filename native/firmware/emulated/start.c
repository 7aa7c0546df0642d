/* The vector table of a bare program. */
extern char stack_top[];
int main(void);

void start(void) {
  main();
  for (;;) __asm__ volatile("wfi");
}

__attribute__((section(".vectors"), used)) static const struct {
  void *stack;
  void (*reset)(void);
} VECTORS = {stack_top, start};
