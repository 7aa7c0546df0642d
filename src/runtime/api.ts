/**
 * Every public function rejects an extra argument, as it does an unknown option, because the
 * caller expects it to have an effect.
 */
import { Curve9767Error } from './errors.ts';

type AnyFunction = (this: unknown, ...args: never[]) => unknown;

/** Whether the arguments past the first `maxCount` are only what `map` and its like add by themselves. */
function isCallback(args: unknown[], maxCount: number): boolean {
  const [key, list] = args.slice(maxCount || 1);
  const extraCount = args.length - (maxCount || 1);
  if (extraCount === 1) return maxCount < 2 && Number.isInteger(key); // Array.from, and iterators
  if (extraCount !== 2 || typeof list !== 'object' || !list) return false;
  return Symbol.iterator in list || (typeof key === 'string' && key in list);
}

/** With `acceptsIndex`, the second parameter of `run` may receive the index that `map` passes. */
export function withArityCheck<F extends AnyFunction>(
  name: string,
  run: F,
  acceptsIndex?: boolean,
): F {
  const maxCount = run.length;
  function checked(this: unknown, ...args: never[]): unknown {
    // Were `args` itself to go anywhere else, every call would allocate it.
    return args.length <= maxCount
      ? run.apply(this, args)
      : runWithExtraArguments.apply(this, args);
  }
  function runWithExtraArguments(this: unknown, ...args: never[]): unknown {
    if (
      args.slice(maxCount).every((extra) => extra === undefined) ||
      isCallback(args, maxCount) ||
      (acceptsIndex && Number.isInteger(args[1]) && isCallback(args, 1))
    ) {
      return run.apply(this, args);
    }
    const limit = maxCount
      ? `at most ${maxCount} argument${maxCount > 1 ? 's' : ''}`
      : 'no argument';
    const message = `${name} takes ${limit}, but was given ${args.length}`;
    const error = new Curve9767Error('ERR_INVALID_ARGUMENT', message);
    if (/Async$|^(connect|accept)$/.test(name) || run.constructor.name === 'AsyncFunction')
      return Promise.reject(error);
    throw error;
  }
  return Object.defineProperties(checked, {
    name: { value: name },
    length: { value: maxCount },
  }) as F;
}

/** Wraps each method of `owner` except `destroy`, so that nothing can stop a wipe. */
function addArityChecks(owner: object, callbackNames?: readonly string[]): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
    if (typeof value !== 'function' || name === 'constructor' || name === 'destroy') continue;
    Reflect.set(owner, name, withArityCheck(name, value, callbackNames?.includes(name)));
  }
}

/**
 * Adds arity checks to an API object such as `ecdh`, or to a class, and freezes it. The methods in
 * `callbackNames` accept the index of `map` as their second argument.
 */
export function freezeApi<T extends object>(api: T, callbackNames?: readonly string[]): T {
  addArityChecks(api, callbackNames);
  if (typeof api === 'function') addArityChecks(Reflect.get(api, 'prototype'), callbackNames);
  return Object.freeze(api);
}
