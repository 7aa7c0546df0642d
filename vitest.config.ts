import { defineConfig } from 'vitest/config';

/** The evidence that takes compilers, emulators or browsers. Each directory has its own npm script. */
const SLOW = [
  'accelerate',
  'bench',
  'c-api',
  'constant-time',
  'engines',
  'examples',
  'fuzz',
  'kernels',
  'modules',
  'packaging',
  'safety',
].map((directory) => `test/${directory}/**/*.test.ts`);

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: SLOW } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
    // Node itself loads the built package, as it does for users. An inlined copy finds no addon.
    server: { deps: { external: [/[\\/]dist[\\/]/] } },
    maxWorkers: '100%',
    // Some suites compile C or install packages, on machines that may be busy.
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
