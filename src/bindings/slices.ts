/**
 * Sharing one thread with the page. It uses no timer: test runners replace those with ones that
 * never fire, and a worklet has none. Where there is no MessageChannel either, work never pauses.
 */
const SLICE_MILLISECONDS = 4;

let spentMilliseconds = 0;
let pause: Promise<void> | undefined;

const waitForNextTask = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener('message', () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });

/** Runs `work` in a microtask, or in a later task once work has taken a whole slice. */
export async function runInTimeSlice(work: () => void): Promise<void> {
  await undefined;
  while (spentMilliseconds >= SLICE_MILLISECONDS && globalThis.MessageChannel) {
    pause ??= waitForNextTask().then(() => {
      spentMilliseconds = 0;
      pause = undefined;
    });
    await pause;
  }
  // The clock ticks in milliseconds, so a short job counts as 0 or 1, and the sum comes out right.
  const start = Date.now();
  work();
  spentMilliseconds += Math.max(0, Date.now() - start);
}
