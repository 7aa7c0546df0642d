/** Welch's t-test between two classes of timings. */

export interface Sample {
  readonly fixed: boolean;
  readonly nanoseconds: number;
}

export interface Verdict {
  readonly samples: number;
  /** The largest in size over all the crops. */
  readonly t: number;
  /** The difference of means, in nanoseconds, that would reach THRESHOLD at the 90% crop. */
  readonly resolution: number;
}

export const THRESHOLD = 4.5;

/** Interruptions make a long tail that hides small differences, so it is cropped at each of these. */
const CROPS = [0.5, 0.75, 0.9, 0.99];

function moments(values: number[]): { mean: number; varianceOfMean: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, varianceOfMean: squares / (values.length - 1) / values.length };
}

export function welch(samples: readonly Sample[]): Verdict {
  const sorted = Float64Array.from(samples, (sample) => sample.nanoseconds).sort();
  const tests = CROPS.map((share) => {
    // Slow samples are clamped and not dropped, so a class that is always slow still counts.
    const limit = sorted[Math.floor(share * sorted.length)] as number;
    const of = (fixed: boolean) =>
      moments(samples.filter((s) => s.fixed === fixed).map((s) => Math.min(s.nanoseconds, limit)));
    const [a, b] = [of(true), of(false)];
    const error = Math.sqrt(a.varianceOfMean + b.varianceOfMean);
    // A coarse clock can give the faster half of the samples one value, and rounding a tiny error.
    return { t: error > 1e-3 ? Math.abs(a.mean - b.mean) / error : 0, error };
  });
  return {
    samples: samples.length,
    t: Math.max(...tests.map(({ t }) => t)),
    resolution: THRESHOLD * (tests[2]?.error as number),
  };
}
