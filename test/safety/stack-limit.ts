/** Calls `run` with the stack all but full, and again with a little more room until it returns. */
export function atStackLimit(run) {
  try {
    return atStackLimit(run);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return run();
  }
}
