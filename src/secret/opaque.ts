/**
 * The base classes of opaque objects. An object's state is in a closure, which nothing prints or
 * traverses. A private field could be read neither through a proxy nor by another copy of the package.
 */
import { freezeApi } from '../runtime/api.ts';
import { describeType, fail, formatName, isRevoked, rejectArgument } from '../runtime/errors.ts';
import type { SecretScope } from './scope.ts';

/** Passed to constructors, which `instance.constructor` would otherwise expose. */
export const INTERNAL: unique symbol = Symbol();
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom');
export const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');
export const BOX: unique symbol = Symbol.for('pornin-curve.box');

interface Box<State> {
  readonly type: OpaqueType<State>;
  readonly state: State;
}

/** A proxy's traps are the caller's code: see arguments.ts. */
function findBox<State>(value: unknown): Box<State> | undefined {
  try {
    return (value as { [BOX]?: (token: symbol) => Box<State> } | undefined)?.[BOX]?.(BOX);
  } catch (error) {
    if (isRevoked(value)) return undefined;
    throw error;
  }
}

/** One type of opaque state. */
export class OpaqueType<State> {
  readonly name: string;
  readonly id: symbol;
  /** The calls that create an instance, for an error message. */
  readonly creators: string | undefined;
  /** If set, JSON and structured cloning throw instead of storing `{}`. It ends the JSON error. */
  readonly serializationAdvice: string | undefined;

  /** Copies of the package share states of one `version`: raise it whenever `State` changes. */
  constructor(name: string, version: number, creators?: string, serializationAdvice?: string) {
    this.name = name;
    this.id = Symbol.for(`pornin-curve.${name}.${version}`);
    this.creators = creators;
    this.serializationAdvice = serializationAdvice;
  }

  /**
   * Returns the `[BOX]` property of an instance. `Point` and `Scalar` assign it themselves: the
   * stores of a shared constructor are megamorphic, which adds a fifth to a scalar addition.
   */
  createAccessor(state: State): unknown {
    const box = { type: this, state };
    return (token: symbol) => (token === BOX ? box : undefined);
  }

  /** For an owner that is not an `Opaque`. A spread copy of it does not get the state. */
  attach<T extends object>(owner: T, state: State): T {
    return Object.defineProperty(owner, BOX, { value: this.createAccessor(state) });
  }

  find(value: unknown): State | undefined {
    const box = findBox<State>(value);
    return box?.type.id === this.id ? box.state : undefined;
  }

  /** Returns the state of `value`, or throws an error that names `name` and `expected`. */
  read(value: unknown, name = 'this', index?: number, expected?: string): State {
    const state = this.find(value);
    if (state) return state;
    const type = describeType(value);
    const impostor = 'an empty copy of one, or from another version of the package';
    const actual = type.endsWith(` ${this.name}`) ? impostor : type;
    return rejectArgument(formatName(name, index), expected ?? `a ${this.name}`, actual);
  }
}

/** Structured cloning throws at this value, and its message then quotes the description. */
export const CLONE_GUARD: symbol = Symbol('a key or another opaque object');

export function rejectSerialization(this: unknown): never {
  const { name = 'this object', serializationAdvice } = findBox(this)?.type ?? {};
  const message = `${name} cannot be serialised or cloned: ${serializationAdvice}`;
  return fail('ERR_INVALID_ARGUMENT', message);
}

/** Without the token, `type` is the caller's argument if a subclass has no constructor of its own. */
export function checkConstructorToken(token: unknown, type?: OpaqueType<object>): void {
  if (token === INTERNAL) return;
  const creators =
    (type instanceof OpaqueType && type.creators) || 'a call that returns an instance';
  fail('ERR_INVALID_ARGUMENT', `this constructor is private: use ${creators}`);
}

export class Opaque {
  /** @internal */
  constructor(token: typeof INTERNAL, type: OpaqueType<object>, state: object) {
    checkConstructorToken(token, type);
    const properties = this as Record<PropertyKey, unknown>;
    properties[BOX] = type.createAccessor(state);
    if (!type.serializationAdvice) return;
    properties.cloneGuard = CLONE_GUARD;
    properties.toJSON = rejectSerialization;
  }

  get [Symbol.toStringTag](): string {
    return findBox(this)?.type.name ?? this.constructor.name;
  }
}

export interface SecretState {
  readonly scope: SecretScope;
}

function readSecretBox(value: unknown): Box<SecretState> {
  const box = findBox<SecretState>(value);
  if (box?.state.scope) return box;
  return rejectArgument('this', 'an object that holds secrets', describeType(value));
}

/** An opaque object whose state is a `SecretState`. */
export class OpaqueSecret extends Opaque {
  /** Throws `ERR_INVALID_ARGUMENT`, and structured cloning throws too: both would lose the secret. */
  declare readonly toJSON: () => never;
  /** The same as `destroy`, for `using`. */
  declare [Symbol.dispose]: () => void;

  /**
   * Wipes the object's secrets. Calls in progress still finish, and later ones throw.
   *
   * @example
   * ```ts
   * import { ecdh } from 'curve9767';
   * const { secretKey } = ecdh.keygen();
   * secretKey.destroy();
   * console.log(secretKey); // SecretKey(ecdh, destroyed)
   * ```
   */
  destroy(): void {
    readSecretBox(this).state.scope.wipe();
  }

  /** @internal */
  [INSPECT](): string {
    const { type, state } = readSecretBox(this);
    return `${type.name}(${state.scope.isWiped ? 'destroyed' : 'hidden'})`;
  }
}
Reflect.set(OpaqueSecret.prototype, DISPOSE, OpaqueSecret.prototype.destroy);
freezeApi(OpaqueSecret);
