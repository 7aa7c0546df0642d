/** A key encapsulation mechanism, as section 4 of RFC 9180 defines it. */
import type { Task } from '../bindings/task.ts';
import type { KeyScheme } from '../keys/key-scheme.ts';
import type { Peer } from '../keys/prepared-key.ts';
import { OpaqueType } from '../secret/opaque.ts';
import type { SecretScope } from '../secret/scope.ts';
import type { RawKeyPair } from './protocol-agreement.ts';

export interface Encapsulation {
  readonly sharedSecret: Uint8Array;
  readonly enc: Uint8Array;
}

/**
 * Its operations are tasks, which `runTask`, `runTasks` and `runTaskAsync` drive. A task keeps its
 * secrets in `scope`, and returns null if the public key or `enc` is invalid. With `isDeferred`, it
 * reads the key only in its first step, as the caller may then change or destroy it.
 */
export interface Kem {
  readonly id: number;
  readonly keys: KeyScheme;
  readonly encLength: number;
  /** The length of the random seed of one encapsulation. */
  readonly seedLength: number;
  encapsulate(
    scope: SecretScope,
    peer: Peer,
    seed: Uint8Array,
    isDeferred?: boolean,
  ): Task<Encapsulation | null>;
  /** `message` starts with `enc`, and must not change while the task runs. */
  decapsulate(
    scope: SecretScope,
    key: RawKeyPair,
    message: Uint8Array,
    isDeferred?: boolean,
  ): Task<Uint8Array | null>;
  /** DeriveKeyPair. Returns the seed that the curve's `keygen` takes. */
  deriveSeed(scope: SecretScope, ikm: Uint8Array): Uint8Array;
}

/** What a hybrid provides to `hpke`. Raise the version with that of `PROTOCOL_AGREEMENT`, too. */
export const KEM: OpaqueType<Kem> = /* @__PURE__ */ new OpaqueType('Kem', 1);
