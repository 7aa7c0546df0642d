/** The options of a call, and the key schedule that they select. */
import type { Call } from '../../bindings/call.ts';
import * as native from '../../generated/hpke.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { rejectBlank } from '../../runtime/blank.ts';
import { readMessage } from '../../runtime/byte-arguments.ts';
import { type Bytes, concatBytes, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { rejectArgument } from '../../runtime/errors.ts';
import { readLabel } from '../../runtime/labels.ts';
import type { Kem } from '../../schemes/kem.ts';
import { type SecretScope, withScope } from '../../secret/scope.ts';

/** Both sides must pass the same. Text is taken as UTF-8. */
export interface ContextOptions {
  /** What the messages are for, so that one cannot be passed off as another kind. */
  readonly info?: string | Uint8Array | undefined;
  /** At least 32 random bytes that both sides hold. They show that the sender is one who does. */
  readonly psk?: Uint8Array | undefined;
  /** A name for the PSK, which it must have. */
  readonly pskId?: string | Uint8Array | undefined;
}

export interface SealOptions extends ContextOptions {
  /** Data that is authenticated with the message, but is neither encrypted nor sent. */
  readonly aad?: string | Uint8Array | undefined;
}

type OptionKeys = readonly (keyof SealOptions)[];
export const CONTEXT_OPTIONS = ['info', 'psk', 'pskId'] as const;
export const SEAL_OPTIONS = [...CONTEXT_OPTIONS, 'aad'] as const;

/** A KEM, and its cached schedule for a call without `info` and `pskId`. */
export interface Suite {
  readonly kem: Kem;
  defaultSchedule?: Uint8Array;
}

/** The options of one call, whose secrets belong to `scope`. */
export interface Settings {
  readonly scope: SecretScope;
  readonly kem: Kem;
  readonly schedule: Uint8Array;
  readonly psk: Uint8Array | undefined;
  readonly aad: Uint8Array | undefined;
}

export const copyLabel = (scope: SecretScope, value: unknown, name: string): Bytes | undefined =>
  value === undefined ? undefined : scope.adopt(readLabel(value, name));

/** Returns a copy of `value`. The core decides whether the PSK and its identifier are acceptable. */
function readPsk(
  scope: SecretScope,
  value: unknown,
  pskId: Uint8Array | undefined,
): Uint8Array | undefined {
  if (value === undefined && !pskId) return undefined;
  const psk = value === undefined ? EMPTY_BYTES : scope.copy(readMessage(value, 'options.psk'));
  const flags = (value === undefined ? 0 : native.HAS_PSK) | (pskId ? native.HAS_PSK_ID : 0);
  const pskPrefix = psk.subarray(0, native.MIN_PSK_BYTES);
  switch (native.checkPsk.call({ psk, pskId, flags })[0]) {
    case native.PSK_VALID:
      return psk;
    case native.PSK_MISSING:
      return rejectArgument('options.psk', 'given with options.pskId', 'missing');
    case native.PSK_TOO_SHORT:
      return rejectArgument('options.psk', 'at least 32 random bytes', `${psk.length} bytes`);
    case native.PSK_ID_MISSING:
      return rejectArgument('options.pskId', 'given with options.psk', pskId ? 'empty' : 'missing');
    default:
      return rejectBlank(pskPrefix, 'options.psk', 'random in its first 32 bytes');
  }
}

/** `infoPrefix` precedes `options.info`. */
export function readSettings(
  scope: SecretScope,
  suite: Suite,
  options: unknown,
  allowedKeys: OptionKeys,
  infoPrefix?: Uint8Array,
): Settings {
  const { kem } = suite;
  const { info: label, psk: secret, pskId: id, aad: data } = readOptions(options, allowedKeys);
  const pskId = copyLabel(scope, id, 'options.pskId');
  const ownInfo = copyLabel(scope, label, 'options.info');
  const aad = copyLabel(scope, data, 'options.aad');
  const psk = readPsk(scope, secret, pskId);
  const info = infoPrefix ? scope.adopt(concatBytes(infoPrefix, ownInfo ?? EMPTY_BYTES)) : ownInfo;
  suite.defaultSchedule ??= native.schedule.call({ kemId: kem.id });
  const schedule =
    info || pskId
      ? native.schedule.call({ info, pskId, kemId: kem.id }, scope.allocate(native.SCHEDULE_BYTES))
      : suite.defaultSchedule;
  return { scope, kem, schedule, psk, aad };
}

/** Returns a function of two arguments and options, which calls `run` in a new scope. */
export const bindSettings =
  <A, B, R>(suite: Suite, allowedKeys: OptionKeys, run: (settings: Settings, a: A, b: B) => R) =>
  (first: A, second: B, options?: unknown): R =>
    withScope((scope) => run(readSettings(scope, suite, options, allowedKeys), first, second));

/** The call's output is a context, in `owner`. Only with `EXPORTS` does it have an exporter secret. */
export const createSetupCall = (
  { scope, kem, schedule, psk }: Settings,
  sharedSecret: Uint8Array,
  flags = 0,
  owner = scope,
): Call => {
  const context = owner.allocate(native.CONTEXT_BYTES);
  return native.setup.createCall({ sharedSecret, schedule, psk, kemId: kem.id | flags }, context);
};
