/**
 * Writes or reads one handshake message, by fulfilling the requests of the core's state machine. A
 * step works on a copy of the state and commits it last, so a step that fails changes nothing.
 */
import { runTask, runTaskAsync, type Task } from '../../bindings/task.ts';
import * as native from '../../generated/noise.ts';
import { rejectPublicKey } from '../../keys/key-scheme.ts';
import { getLiveKey, type KeyState } from '../../keys/secret-key.ts';
import { readBytes } from '../../runtime/byte-arguments.ts';
import {
  type Bytes,
  copyBytes,
  copySecret,
  EMPTY_BYTES,
  getByteLength,
} from '../../runtime/bytes.ts';
import { fail, rejectArgument } from '../../runtime/errors.ts';
import { expandSeed, NO_RANDOM_ADVICE, type RawKeyPair } from '../../schemes/protocol-agreement.ts';
import { type SecretScope, withScope, withScopeAsync } from '../../secret/scope.ts';
import { rejectMessage, rejectState } from './errors.ts';
import { checkLive, destroySession, isDone, type Session } from './session.ts';

type Direction = 'write' | 'read';

const NO_PAYLOAD = 'empty without handshakePayloads: true, as it may be unencrypted or replayable';

export const getDirection = ({ state }: Session): Direction =>
  native.getStateFlags(state) & native.WRITING ? 'write' : 'read';

/** The uncommitted result of a step, in the step's own scope. */
interface Step {
  readonly state: Bytes;
  readonly output: Uint8Array;
  readonly ephemeralKey: Uint8Array | undefined;
}

function checkTurn(session: Session, direction: Direction): void {
  checkLive(session);
  if (session.stage === 'step') rejectState('another step of this handshake is in progress');
  if (isDone(session)) rejectState('this handshake is done: use its transport');
  const expected = getDirection(session);
  if (direction !== expected) rejectState(`this side must ${expected} next, not ${direction}`);
}

/** Returns a copy of the payload to write or the message to read: the core reads it repeatedly. */
function copyInput(scope: SecretScope, session: Session, input: unknown): Uint8Array {
  const isWriting = getDirection(session) === 'write';
  if (isWriting && input === undefined) return EMPTY_BYTES;
  const bytes = readBytes(input, isWriting ? 'payload' : 'message');
  const length = getByteLength(bytes);
  if (isWriting) {
    const limit = native.MAX_MESSAGE_BYTES - native.getStateOverhead(session.state);
    if (length && !session.allowsPayloads) rejectArgument('payload', NO_PAYLOAD, `${length} bytes`);
    if (length > limit) rejectArgument('payload', `at most ${limit} bytes`, `${length} bytes`);
  } else if (length > native.MAX_MESSAGE_BYTES) rejectMessage();
  return length ? scope.copy(bytes, length) : EMPTY_BYTES;
}

function advanceState(state: Bytes, message = EMPTY_BYTES, value = EMPTY_BYTES): void {
  const request = native.getStateRequest(state);
  if (!native.advance.tryCall({ state, value, message, request }, state)) rejectMessage();
}

/** Fulfils each request of the message, except one for trust. */
function* fulfilRequests(scope: SecretScope, session: Session, text: Uint8Array): Task<Step> {
  const { agreement, staticKey } = session;
  const state = scope.copy(session.state);
  const direction = native.getStateFlags(state) & native.WRITING;
  // With this copy, the step finishes even if the key is destroyed meanwhile.
  const staticSecret = staticKey?.scope.isWiped === false ? scope.copy(staticKey.secret) : null;
  const sharedSecret = scope.allocate(native.DH_BYTES);
  let ephemeral: RawKeyPair | undefined;

  while (native.getStateRequest(state) !== native.REQUEST_PAYLOAD) {
    const request = native.getStateRequest(state);
    const isPeerStatic = request & native.PEER_STATIC;
    const getPeerKey = isPeerStatic ? native.getStatePeerStatic : native.getStatePeerEphemeral;
    let value: Uint8Array = sharedSecret;
    if (request === native.REQUEST_EPHEMERAL) {
      const seed = scope.allocateRandom(agreement.keys.seedLength, NO_RANDOM_ADVICE);
      ephemeral = yield* expandSeed(scope, agreement.keys, seed);
      value = ephemeral.publicKey;
    } else if (request & native.REQUEST_EXCHANGE) {
      const secret =
        request & native.OWN_STATIC
          ? (staticSecret ?? getLiveKey(staticKey as KeyState, 'options.secretKey'))
          : (ephemeral?.secret ?? session.ephemeralKey);
      const table = isPeerStatic ? session.peerTable : undefined;
      if (!(yield agreement.createCall(secret, { publicKey: getPeerKey(state), table }, value))) {
        checkLive(session);
        // `startSession` has validated `options.peerPublicKey`, unless it has a table.
        table ? rejectPublicKey(agreement.keys, 'options.peerPublicKey') : rejectMessage();
      }
    } else if (request & native.REQUEST_KEY_CHECK && !agreement.isUsablePeer(getPeerKey(state))) {
      rejectMessage();
    }
    checkLive(session);
    advanceState(state, direction ? EMPTY_BYTES : text, value);
  }
  // A wait for `trusts` may be long.
  staticSecret?.fill(0);
  sharedSecret.fill(0);

  const length = text.length + (direction ? 1 : -1) * native.getStateOverhead(state);
  const output = length ? scope.allocate(length) : EMPTY_BYTES;
  if (!native.payload.tryCall({ state, text, direction }, output)) rejectMessage();
  if (length && !direction && !session.allowsPayloads) {
    rejectMessage('it has a payload, which requires handshakePayloads: true');
  }
  advanceState(state, direction ? output : text);
  return { state, output, ephemeralKey: ephemeral?.secret };
}

/** Returns the result of `trusts` if the state requests it, and otherwise true. */
const callTrusts = ({ trusts }: Session, { state }: Step): unknown =>
  native.getStateRequest(state) !== native.REQUEST_TRUST ||
  trusts?.(copyBytes(native.getStatePeerStatic(state)));

function commitStep(session: Session, step: Step, isTrusted: unknown): Bytes {
  const { state, ephemeralKey } = step;
  checkLive(session);
  if (isTrusted !== true) {
    destroySession(session);
    fail('ERR_UNTRUSTED_PEER', "options.trusts did not return true for the peer's key");
  }
  if (native.getStateRequest(state) === native.REQUEST_TRUST) advanceState(state);
  const output = copyBytes(step.output);
  if (!(native.getStateFlags(state) & native.KEEPS_EPHEMERAL)) session.ephemeralKey.fill(0);
  else if (ephemeralKey) session.ephemeralKey = session.scope.copy(ephemeralKey);
  copySecret(session.state, state);
  return output;
}

export const runStep = (session: Session, direction: Direction, input: unknown): Bytes =>
  withScope((scope) => {
    checkTurn(session, direction);
    const text = copyInput(scope, session, input);
    session.stage = 'step';
    try {
      const step = runTask(fulfilRequests(scope, session, text));
      const isTrusted = callTrusts(session, step);
      if (typeof (isTrusted as PromiseLike<unknown> | undefined)?.then === 'function') {
        Promise.resolve(isTrusted).catch(() => {}); // Prevents an unhandled rejection.
        rejectArgument('the result of options.trusts', 'a boolean', 'a promise: use readAsync');
      }
      return commitStep(session, step, isTrusted);
    } finally {
      session.stage = 'idle';
    }
  });

/** Resolves to `result`, unless the session is destroyed first. */
const waitForTrust = (session: Session, result: unknown): Promise<unknown> =>
  new Promise((resolve, reject) => {
    session.cancelTrust = () => resolve(false);
    Promise.resolve(result).then(resolve, reject);
    checkLive(session);
  });

/** `limit` wraps the native calls only: a promise from `trusts` may never settle. */
export const runStepAsync = (
  session: Session,
  direction: Direction,
  input: unknown,
  limit = (start: () => Promise<Step>): Promise<Step> => start(),
): Promise<Bytes> =>
  withScopeAsync(async (scope) => {
    checkTurn(session, direction);
    const text = copyInput(scope, session, input);
    session.stage = 'step';
    try {
      const step = await limit(() => runTaskAsync(fulfilRequests(scope, session, text)));
      checkLive(session);
      const result = callTrusts(session, step);
      return commitStep(session, step, result === true || (await waitForTrust(session, result)));
    } finally {
      session.stage = 'idle';
      session.cancelTrust = undefined;
    }
  });
