/** Runs an example's command. A failure prints its message, without a stack, and exits with 1. */
export async function command(main: (args: string[]) => unknown): Promise<void> {
  try {
    await main(process.argv.slice(2));
  } catch (error) {
    console.error((error as Error).message);
    process.exit(1);
  }
}
