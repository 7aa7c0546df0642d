/** The state of one side, from the start of its handshake to the end of its transport. */
import * as native from '../../generated/noise.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { readPeer } from '../../keys/prepared-key.ts';
import { checkLiveKey, type KeyState, readSecretKey } from '../../keys/secret-key.ts';
import { readFlag } from '../../runtime/arguments.ts';
import { checkNotBlank } from '../../runtime/blank.ts';
import { readExactly } from '../../runtime/byte-arguments.ts';
import { type Bytes, createView, EMPTY_BYTES } from '../../runtime/bytes.ts';
import { describeType, rejectArgument } from '../../runtime/errors.ts';
import { encodeUtf8, readOptionalLabel } from '../../runtime/labels.ts';
import type { ProtocolAgreement } from '../../schemes/protocol-agreement.ts';
import { createScoped, type SecretScope } from '../../secret/scope.ts';
import { rejectState } from './errors.ts';
import type { HandshakeOptions } from './options.ts';

export type Role = 'initiator' | 'responder';

export interface Session {
  readonly agreement: ProtocolAgreement;
  /** Owns `state` and `ephemeralKey`, which must not be accessed once it is wiped. */
  readonly scope: SecretScope;
  readonly state: Bytes;
  ephemeralKey: Uint8Array;
  staticKey: KeyState | undefined;
  /** The precomputed table of `options.peerPublicKey`, if that is prepared. */
  readonly peerTable: Uint8Array | undefined;
  trusts: ((publicKey: Bytes) => unknown) | undefined;
  readonly allowsPayloads: boolean;
  stage: 'idle' | 'step' | 'transport';
  /** Ends the current step's wait for `trusts`. */
  cancelTrust: (() => void) | undefined;
}

export const isDone = ({ scope, state }: Session): boolean =>
  !scope.isWiped && native.getStateRequest(state) === native.REQUEST_NONE;

export const getProvedPeer = ({ scope, state }: Session): Bytes | undefined =>
  (!scope.isWiped && native.getProvedPeer.tryCall({ state })) || undefined;

export function checkLive({ scope }: Session): void {
  if (scope.isWiped) rejectState('this session was destroyed, or rejected its peer');
}

export function destroySession(session: Session): void {
  session.scope.wipe();
  // Otherwise a dropped key would stay reachable, and would not be wiped.
  session.staticKey = session.trusts = undefined;
  session.cancelTrust?.();
}

const REQUIREMENTS = [
  ['secretKey', native.REQUIRES_KEY],
  ['peerPublicKey', native.REQUIRES_PEER],
  ['trusts', native.REQUIRES_TRUST],
  ['psk', native.REQUIRES_PSK],
] as const;

function rejectPattern(pattern: unknown): never {
  const expected = 'N, K, X or I, then N, K or X, then an optional psk modifier, as in XXpsk3';
  const actual = typeof pattern === 'string' ? 'another string' : describeType(pattern);
  return rejectArgument('pattern', expected, actual);
}

export function startSession(
  agreement: ProtocolAgreement,
  role: Role,
  pattern: unknown,
  options: { readonly [key in keyof HandshakeOptions<string>]?: unknown },
): Session {
  const { keys, noiseName } = agreement;
  const { secretKey, peerPublicKey, psk, prologue, trusts, handshakePayloads } = options;
  const passed = { secretKey, peerPublicKey, psk, trusts };
  const [keyName, peerName] = ['options.secretKey', 'options.peerPublicKey'];
  if (typeof pattern !== 'string' || !/^\w{2,6}$/.test(pattern)) rejectPattern(pattern);
  const staticKey =
    secretKey === undefined ? undefined : readSecretKey(keys.kind, secretKey, keyName);
  const peer =
    peerPublicKey === undefined ? undefined : readPeer(keys.kind, peerPublicKey, peerName);
  const publicKey = staticKey ? checkLiveKey(staticKey, keyName).publicKey : EMPTY_BYTES;
  const peerKey = peer && readExactly(peer.publicKey, native.DH_BYTES, peerName);
  if (trusts !== undefined && typeof trusts !== 'function') {
    rejectArgument('options.trusts', 'a function', describeType(trusts));
  }
  const allowsPayloads = readFlag(handshakePayloads, 'options.handshakePayloads');

  return createScoped((scope) => {
    const state = scope.allocate(native.STATE_BYTES);
    const args = {
      publicKey,
      peer: peerKey ? (agreement.canonicalizeKey?.(peerKey) ?? peerKey) : EMPTY_BYTES,
      psk: psk === undefined ? EMPTY_BYTES : readExactly(psk, native.DH_BYTES, 'options.psk'),
      name: encodeUtf8(`Noise_${pattern}_${noiseName}_ChaChaPoly_SHA256`, 'pattern'),
      prologue: readOptionalLabel(prologue, 'options.prologue'),
      role: role === 'initiator' ? native.INITIATOR : 0,
    };
    try {
      if (!native.start.tryCall(args, state)) rejectPattern(pattern);
    } finally {
      args.prologue.fill(0);
    }
    for (const [name, flag] of REQUIREMENTS) {
      const isRequired = (native.getStateRequirements(state) & flag) !== 0;
      if (isRequired === (passed[name] !== undefined)) continue;
      const expected = `${isRequired ? 'set' : 'undefined'} for the ${role} of ${pattern}`;
      rejectArgument(`options.${name}`, expected, isRequired ? 'missing' : 'set');
    }
    // A blank PSK on both sides would authenticate anybody.
    if (psk) checkNotBlank(createView(args.psk, 0, native.DH_BYTES), () => 'options.psk');
    if (peer && !peer.table && !agreement.isUsablePeer(native.getStatePeerStatic(state))) {
      rejectPublicKey(keys, peerName);
    }
    return {
      agreement,
      scope,
      state,
      ephemeralKey: EMPTY_BYTES,
      staticKey,
      peerTable: peer?.table,
      trusts: trusts as Session['trusts'],
      allowsPayloads,
      stage: 'idle',
      cancelTrust: undefined,
    };
  });
}
