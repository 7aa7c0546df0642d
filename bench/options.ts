/** Command-line options that the benchmark scripts share. */
import { parseArgs } from 'node:util';

/** Returns the value of the option `--name`, which must be an integer of at least `minimum`. */
export function parseInteger(name: string, text: string, minimum = 1): number {
  if (/^\d+$/.test(text) && Number(text) >= minimum) return Number(text);
  throw new Error(`--${name} must be an integer of at least ${minimum}, but is "${text}"`);
}

/** Returns `--rounds`, for a script that has no other option. */
export function readRoundCount(defaultCount: number): number {
  const { values } = parseArgs({
    options: { rounds: { type: 'string', default: String(defaultCount) } },
  });
  return parseInteger('rounds', values.rounds);
}
