/** @noble/ed25519 2 and 3. */
import { createNoblePaths, type FunctionName } from '../ed25519.ts';
import type { LibraryFunction } from '../fast-path.ts';
import { accelerateAsync, accelerateSync, type HashHook } from '../hash-hooks.ts';

type Functions = Record<FunctionName | `${FunctionName}Async`, LibraryFunction>;

/** The behaviour that differs between versions. */
interface VersionTraits {
  readonly throwsForInvalidPoint: boolean;
  /** Whether `signAsync` reads the caller's message after its first `await`, rather than a copy. */
  readonly defersMessageRead: boolean;
}

/** Returns a replacement for each of `originals`. `holder[syncKey]` is the synchronous hash hook. */
export function wrapNobleEd25519(
  originals: Functions,
  holder: HashHook['holder'],
  syncKey: string,
  label: string,
  { throwsForInvalidPoint, defersMessageRead }: VersionTraits,
): Functions {
  const wrapped = { ...originals };
  const syncHook = { holder, key: syncKey };
  const asyncHook = { holder, key: 'sha512Async' };
  const paths = createNoblePaths(throwsForInvalidPoint);
  const asyncPaths = createNoblePaths(throwsForInvalidPoint, true);
  for (const name of Object.keys(paths) as FunctionName[]) {
    const asyncName = `${name}Async` as const;
    wrapped[name] = accelerateSync(`${label} ${name}`, paths[name], originals[name], syncHook);
    wrapped[asyncName] = accelerateAsync(
      `${label} ${asyncName}`,
      asyncPaths[name],
      originals[asyncName],
      asyncHook,
      defersMessageRead && name === 'sign',
    );
  }
  return wrapped;
}
