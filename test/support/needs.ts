import { describe, test } from 'vitest';

/**
 * A suite that needs tools, given as { 'what to install': whatever was found }. Without one it
 * skips and says so, except under CI=true, where it fails.
 */
export function describeWith(needs, title, body) {
  const missing = Object.keys(needs).filter((name) => !needs[name]);
  if (!missing.length) return describe(title, body);
  const why = `needs ${missing.join(' and ')}`;
  return test(title, ({ skip }) => {
    if (process.env.CI === 'true') throw new Error(`${title} ${why}`);
    // Some reporters hide what a test that did not fail gave to the console.
    process.stderr.write(`Skipped: ${title} ${why}\n`);
    skip(why);
  });
}
