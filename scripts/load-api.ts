/** Separate copies of the built package, each on one back end, for tests and benchmarks. */
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { BACKEND_NAMES, type BackendName } from '../src/bindings/backend.ts';

export type Api = typeof import('../src/entries/index.ts');

const require = createRequire(import.meta.url);

/** Takes the files of a folder out of Node's cache, and gives them. An entry's chunks lie beside it. */
function uncache(folder: string): NodeJS.Dict<NodeJS.Module> {
  const cached = Object.entries(require.cache).filter(([file]) => dirname(file) === folder);
  for (const [file] of cached) delete require.cache[file];
  return Object.fromEntries(cached);
}

/** `use` makes the copy load its back ends, while the variable still names one. */
export function loadEntries<T, R>(
  entries: readonly string[],
  name: string,
  use: (apis: T[]) => R,
): R {
  const paths = entries.map((entry) => require.resolve(`../dist/${entry}.cjs`));
  const folder = dirname(paths[0] as string);
  const before = process.env.CURVE9767_BACKEND;
  process.env.CURVE9767_BACKEND = name;
  const ordinaryCopy = uncache(folder);
  try {
    return use(paths.map((path) => require(path)));
  } finally {
    uncache(folder);
    Object.assign(require.cache, ordinaryCopy);
    if (before === undefined) delete process.env.CURVE9767_BACKEND;
    else process.env.CURVE9767_BACKEND = before;
  }
}

export const loadEntry = <T>(entry: string, name: string, use: (api: T) => unknown): T =>
  loadEntries([entry], name, ([api]: T[]) => {
    use(api as T);
    return api as T;
  });

export const loadApi = (name: string): Api => loadEntry<Api>('index', name, (api) => api.backend());

/** One copy for each back end that this machine can run, fastest first. */
export function runnableApis(): [BackendName, Api][] {
  return BACKEND_NAMES.flatMap((name): [BackendName, Api][] => {
    try {
      return [[name, loadApi(name)]];
    } catch (error) {
      if ((error as { code?: string }).code === 'ERR_BACKEND') return [];
      throw error;
    }
  });
}
