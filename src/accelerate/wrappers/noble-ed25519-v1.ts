/** @noble/ed25519 1.7. */
import x25519 from '../../generated/x25519.ts';
import { createNoblePaths, type FunctionName } from '../ed25519.ts';
import { accelerateFunction, type LibraryFunction } from '../fast-path.ts';
import { accelerateAsync, accelerateSync, type HashHook } from '../hash-hooks.ts';
import { createMontgomeryPaths } from '../montgomery.ts';

type Functions = Record<FunctionName, LibraryFunction>;

interface Library extends Functions {
  readonly sync: Functions;
  readonly curve25519: { scalarMult: LibraryFunction };
  readonly utils: HashHook['holder'];
}

/** Updates `library.sync` and `library.curve25519`, and returns the top-level replacements. */
export function wrapNobleEd25519V1(library: Library, label: string): Partial<Functions> {
  const { sync, curve25519, utils: holder } = library;
  const wrapped: Partial<Functions> = {};
  const syncHook = { holder, key: 'sha512Sync' };
  const asyncHook = { holder, key: 'sha512' };
  const paths = createNoblePaths(true);
  for (const name of Object.keys(paths) as FunctionName[]) {
    sync[name] = accelerateSync(`${label} sync.${name}`, paths[name], sync[name], syncHook);
    wrapped[name] = accelerateAsync(`${label} ${name}`, paths[name], library[name], asyncHook);
  }
  curve25519.scalarMult = accelerateFunction(
    `${label} curve25519.scalarMult`,
    createMontgomeryPaths(x25519).scalarMult,
    curve25519.scalarMult,
  );
  return wrapped;
}
