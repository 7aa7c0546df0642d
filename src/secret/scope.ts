/** The one owner of secrets: of a call, a key, a hasher, a context, a session, a share or a request. */
import { allocateOffHeap, type Bytes, copyBounded, getByteLength } from '../runtime/bytes.ts';
import { withRandomBytes } from '../runtime/random.ts';
import { allocateSecret, freeSecret, MAX_CELL_BYTES } from './allocator.ts';

interface Secrets {
  /** From `allocateSecret`. */
  readonly cells: Bytes[];
  readonly adopted: Uint8Array[];
  /** Whether a finalizer frees the cells. If not, their slab is left to the collector. */
  readonly isRegistered: boolean;
}

/**
 * The target of a finalizer. A wiped scope returns it to `idleHandles` and the next scope reuses
 * it, so finished objects do not accumulate in the registry.
 */
interface Handle {
  readonly secrets: Secrets;
}

const MAX_IDLE_COUNT = 2 ** 14;
/**
 * Finalizers run only between tasks. Once the registry has retained this much since the last one,
 * further secrets are collected with their slab, so that a synchronous loop uses bounded memory.
 */
const MAX_RETAINED_BYTES = 2 ** 26;
/** An estimate of the heap memory that one registration retains. */
const REGISTRATION_BYTES = 400;

const idleHandles: Handle[] = [];
let retainedBytes = 0;
let hasSentinel = false;

function wipeSecrets({ cells, adopted, isRegistered }: Secrets): void {
  while (adopted.length) adopted.pop()?.fill(0);
  while (cells.length) {
    const cell = (cells.pop() as Bytes).fill(0);
    retainedBytes = Math.max(0, retainedBytes - cell.length);
    if (isRegistered) freeSecret(cell);
  }
}

const registry = /* @__PURE__ */ (() =>
  globalThis.FinalizationRegistry &&
  new FinalizationRegistry<Secrets>((secrets) => {
    wipeSecrets(secrets);
    retainedBytes = 0;
    hasSentinel = false;
  }))();

function createHandle(): Handle {
  const isRegistered = !!registry && retainedBytes < MAX_RETAINED_BYTES;
  const handle = { secrets: { cells: [], adopted: [], isRegistered } };
  if (isRegistered) {
    registry.register(handle, handle.secrets);
    retainedBytes += REGISTRATION_BYTES;
  } else if (!hasSentinel) {
    // Every scope so far may stay reachable, so an unreachable target reports the next collection.
    registry?.register({}, { cells: [], adopted: [], isRegistered });
    hasSentinel = true;
  }
  return handle;
}

/**
 * Owns secrets until `wipe` is called or the scope is collected. Other scopes then reuse the
 * memory, so no view of it may be read or written afterwards.
 */
export class SecretScope {
  isWiped = false;
  handle: Handle | undefined;

  #getSecrets(): Secrets {
    this.handle ??= idleHandles.pop() ?? createHandle();
    return this.handle.secrets;
  }

  /** Returns `length` zeros. */
  allocate(length: number): Bytes {
    const { cells, isRegistered } = this.#getSecrets();
    const cell = allocateSecret(length, isRegistered);
    cells.push(cell);
    retainedBytes += length;
    return cell;
  }

  /** `advice` ends the message of the error if the platform has no working generator. */
  allocateRandom(length: number, advice?: string): Bytes {
    return withRandomBytes(length, (random) => this.copy(random), advice);
  }

  /** A long copy is in an ordinary buffer, which is faster to allocate than pages of its own. */
  copy(bytes: Uint8Array, length = getByteLength(bytes)): Bytes {
    const isLong = length > MAX_CELL_BYTES;
    const copy = isLong ? this.adopt(allocateOffHeap(length)) : this.allocate(length);
    copyBounded(copy, 0, length, bytes);
    return copy;
  }

  /** Takes ownership of an array that was allocated elsewhere, and returns it. */
  adopt<T extends Uint8Array | null | undefined>(bytes: T): T {
    if (bytes) this.#getSecrets().adopted.push(bytes);
    return bytes;
  }

  /** Gives up an adopted array that no longer holds a secret. */
  release(bytes: Uint8Array): void {
    const { adopted } = this.#getSecrets();
    adopted.splice(adopted.indexOf(bytes) >>> 0, 1);
  }

  wipe(): void {
    const { handle } = this;
    this.isWiped = true;
    if (!handle) return;
    wipeSecrets(handle.secrets);
    this.handle = undefined;
    if (handle.secrets.isRegistered && idleHandles.length < MAX_IDLE_COUNT)
      idleHandles.push(handle);
  }
}

/** Calls `use` with a new scope, and wipes it if `use` throws or `isKept` is false. */
export function withScope<T>(use: (scope: SecretScope) => T, isKept = false): T {
  const scope = new SecretScope();
  let result: T;
  try {
    result = use(scope);
  } catch (error) {
    // After a stack overflow, the deeper calls of `wipe` may not start.
    const { cells = [], adopted = [] } = scope.handle?.secrets ?? {};
    for (let i = 0; i < cells.length; i++) cells[i]?.fill(0);
    for (let i = 0; i < adopted.length; i++) adopted[i]?.fill(0);
    scope.wipe();
    throw error;
  }
  if (!isKept) scope.wipe();
  return result;
}

/** For the scope of a new object, which outlives `initialize` unless that throws. */
export const createScoped = <T>(initialize: (scope: SecretScope) => T): T =>
  withScope(initialize, true);

/** Wipes the scope when the promise that `use` returns settles. */
export const withScopeAsync = <T>(use: (scope: SecretScope) => Promise<T>): Promise<T> =>
  createScoped((scope) => use(scope).finally(() => scope.wipe()));
