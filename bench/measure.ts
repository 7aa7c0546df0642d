/** Interleaved timing, the same in Node and in a browser. */

/** One call to time. `i` counts calls, so that each can take other inputs. */
export interface Case {
  readonly run: (i: number) => unknown;
  /** How many items one call handles. Times are for one item. */
  readonly items?: number;
  readonly awaited?: boolean;
  /** Milliseconds, for a call that is so long that the engine is slow to compile its parts. */
  readonly warmUp?: number;
  /** The baselines' job to compare with, if it has another title. Each runs the first that it has. */
  readonly against?: string | readonly string[];
}

/** A job's case is made only if the job is to run. */
export type Jobs = Readonly<Record<string, () => Case | Promise<Case>>>;

/** One of our back ends, or a peer. */
export interface Contender {
  readonly name: string;
  readonly ours?: boolean;
  readonly jobs: Jobs;
}

export interface Timing {
  readonly name: string;
  readonly ours: boolean;
  /** Microseconds for one item. */
  readonly median: number;
  /** The interquartile range, over the median. */
  readonly spread: number;
  readonly samples: number;
}

export interface Result {
  readonly job: string;
  readonly timings: readonly Timing[];
}

export interface Settings {
  /** A regular expression for the jobs to run. */
  readonly filter: string;
  readonly rounds: number;
  /** With `rounds` of 1, calls each case only once. Its times are then those of cold code. */
  readonly skipWarmUp?: boolean;
}

const SAMPLE_MILLISECONDS = 2;
const WARM_UP_MILLISECONDS = 25;
/** A slow case gets fewer samples, but never under three. */
const MILLISECONDS_PER_CASE = 600;

class Runner {
  readonly times: number[] = [];
  #calls = 0;
  #repeats = 1;
  #spent = 0;
  readonly implementation: Contender;
  readonly work: Case;

  constructor(implementation: Contender, work: Case) {
    this.implementation = implementation;
    this.work = work;
  }

  async #time(): Promise<number> {
    const { run, awaited } = this.work;
    const end = this.#calls + this.#repeats;
    const start = performance.now();
    if (awaited) while (this.#calls < end) await run(this.#calls++);
    else while (this.#calls < end) run(this.#calls++);
    return performance.now() - start;
  }

  async warmUp(): Promise<void> {
    for (let spent = 0; spent < (this.work.warmUp ?? WARM_UP_MILLISECONDS);) {
      const took = await this.#time();
      spent += took;
      if (took < SAMPLE_MILLISECONDS) this.#repeats *= 2;
    }
  }

  async sample(): Promise<void> {
    if (this.#spent > MILLISECONDS_PER_CASE && this.times.length >= 3) return;
    const took = await this.#time();
    this.#spent += took;
    this.times.push((1000 * took) / this.#repeats / (this.work.items ?? 1));
  }

  timing(): Timing {
    const sorted = [...this.times].sort((a, b) => a - b);
    const at = (share: number): number => sorted[Math.round(share * (sorted.length - 1))] as number;
    const { name, ours = false } = this.implementation;
    return {
      name,
      ours,
      median: at(0.5),
      spread: (at(0.75) - at(0.25)) / at(0.5) || 0, // A coarse clock can make every sample 0.
      samples: sorted.length,
    };
  }
}

async function runnersFor(job: string, implementations: readonly Contender[]): Promise<Runner[]> {
  const runners: Runner[] = [];
  for (const implementation of [...implementations].sort(
    (a, b) => Number(!a.ours) - Number(!b.ours),
  )) {
    const titles = [implementation.ours ? job : (runners[0]?.work.against ?? job)].flat();
    const make = titles.map((title) => implementation.jobs[title]).find(Boolean);
    if (make) runners.push(new Runner(implementation, await make()));
  }
  return runners;
}

/** Times each of our jobs, in turns with every implementation that can do it. */
export async function measure(
  implementations: readonly Contender[],
  { filter, rounds, skipWarmUp }: Settings,
  progress: (message: string) => unknown,
): Promise<Result[]> {
  const titles = new Set(
    implementations.flatMap(({ ours, jobs }) => (ours ? Object.keys(jobs) : [])),
  );
  const jobs = [...titles].filter((job) => new RegExp(filter, 'i').test(job));
  const results: Result[] = [];
  for (const [i, job] of jobs.entries()) {
    await progress(`${i + 1}/${jobs.length} ${job}`);
    const runners = await runnersFor(job, implementations);
    if (!skipWarmUp) for (const runner of runners) await runner.warmUp();
    for (let round = 0; round < rounds; round++)
      for (const runner of runners) await runner.sample();
    results.push({ job, timings: runners.map((runner) => runner.timing()) });
  }
  return results;
}
