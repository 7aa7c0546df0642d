/** Times the runners in turn, so that a change in the machine's load falls on all alike. */
import { type Lane, type Operation, ROUNDS, type Standings } from './lanes.ts';
import { RUNNERS, type Runner } from './runners.ts';

const TURN_MILLISECONDS = 50;

async function rateOf(runner: Runner, operation: Operation): Promise<number> {
  const began = performance.now();
  let done = 0;
  do {
    const result = runner[operation]?.();
    if (result instanceof Promise) await result;
    done += runner.count;
  } while (performance.now() - began < TURN_MILLISECONDS);
  return (1000 * done) / (performance.now() - began);
}

async function race(operation: Operation): Promise<void> {
  const entrants: { lane: Lane; runner: Runner; samples: number[] }[] = [];
  for (const lane of Object.keys(RUNNERS) as Lane[]) {
    try {
      const runner = await RUNNERS[lane]();
      if (runner[operation]) entrants.push({ lane, runner, samples: [] });
    } catch (error) {
      if (lane !== 'webcrypto') throw error; // Older browsers lack X25519 and Ed25519.
    }
  }
  for (let round = 1; round <= ROUNDS; round++) {
    const rates: Standings['rates'] = {};
    for (const { lane, runner, samples } of entrants) {
      samples.push(await rateOf(runner, operation));
      rates[lane] = samples.sort((a, b) => a - b)[samples.length >> 1] as number;
    }
    postMessage({ round, rates } satisfies Standings);
  }
}

addEventListener('message', ({ data }: MessageEvent<Operation>) => race(data).catch(reportError));
