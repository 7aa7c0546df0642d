/** The public calls of one mode of the OPRF. */
import { runWithPendingLimit } from '../../bindings/pending-limit.ts';
import { checkNotExportedKey } from '../../encoding/key-detection.ts';
import { createKeyFunctions } from '../../keys/key-functions.ts';
import type { KeyScheme } from '../../keys/key-scheme.ts';
import { readLiveKey, type SecretKey } from '../../keys/secret-key.ts';
import { freezeApi } from '../../runtime/api.ts';
import { readOptions } from '../../runtime/arguments.ts';
import { checkNotBlank } from '../../runtime/blank.ts';
import { readCopy, readExactly } from '../../runtime/byte-arguments.ts';
import { fail } from '../../runtime/errors.ts';
import { ELEMENT_BYTES, type Group } from '../../schemes/group.ts';
import { createScoped, type SecretScope, withScope, withScopeAsync } from '../../secret/scope.ts';
import { Items, readInfo, readInput } from './arguments.ts';
import type { GroupTask } from './proofs.ts';
import { createRequest } from './request.ts';
import { blindEvaluate, deriveSecret, evaluate, type ServerContext } from './steps.ts';
import { createSuite, type Mode } from './suite.ts';
import type { Oprf } from './types.ts';

const CLIENT_OPTIONS = { oprf: [], voprf: ['publicKey'], poprf: ['publicKey', 'info'] } as const;
const SERVER_OPTIONS = { oprf: [], voprf: [], poprf: ['info'] } as const;

function runGroupTask<Result>(group: Group, task: GroupTask<Result>): Result {
  let step = task.next();
  while (!step.done) step = task.next(group.multiply(step.value));
  return step.value;
}

async function runGroupTaskAsync<Result>(group: Group, task: GroupTask<Result>): Promise<Result> {
  let step = task.next();
  while (!step.done) step = task.next(await Promise.all(step.value.map(group.multiplyAsync)));
  return step.value;
}

/** `scheme.kind` is the mode, and the secret keys of `scheme` are scalars of `group`. */
export function createOprf<M extends Mode>(
  group: Group,
  identifier: string,
  scheme: KeyScheme<M>,
): Oprf<M> {
  const mode = scheme.kind;
  const suite = createSuite(group, identifier, mode);
  const keys = createKeyFunctions(scheme);

  function readPublicKey(value: unknown): Uint8Array {
    const key = readCopy(value, ELEMENT_BYTES, 'options.publicKey');
    if (keys.isValidPublicKey(key)) return key;
    const actual = 'all zeros or not a point of the curve';
    return fail('ERR_INVALID_POINT', `options.publicKey must be a public key, but is ${actual}`);
  }

  function blindItems(inputs: Items, options: unknown): object {
    const { publicKey, info: label } = readOptions<string>(options, CLIENT_OPTIONS[mode]);
    const info = readInfo(label);
    const key = mode === 'oprf' ? undefined : readPublicKey(publicKey);
    return createScoped((scope) => createRequest({ ...suite, scope, info }, inputs, key));
  }

  /** Copies the secret, because the key may be destroyed during an asynchronous call. */
  function readContext(scope: SecretScope, secretKey: unknown, options: unknown): ServerContext {
    const { info } = readOptions<string>(options, SERVER_OPTIONS[mode]);
    const publicKey = mode === 'voprf' ? keys.getPublicKey(secretKey as SecretKey<M>) : undefined;
    const secret = scope.copy(readLiveKey(mode, secretKey));
    return { ...suite, scope, secret, publicKey, info: readInfo(info) };
  }

  const evaluateItems = (secretKey: unknown, blinded: Items, options: unknown): object =>
    withScope((scope) =>
      runGroupTask(group, blindEvaluate(readContext(scope, secretKey, options), blinded)),
    );

  return freezeApi({
    ...keys,
    deriveKeyPair: (seed: unknown, info: unknown) =>
      withScope((scope) => {
        checkNotExportedKey(seed, 'seed');
        const copy = scope.copy(readExactly(seed, ELEMENT_BYTES, 'seed'), ELEMENT_BYTES);
        checkNotBlank(copy, () => 'seed');
        return keys.keygen(deriveSecret({ ...suite, scope, info: readInfo(info, 'info') }, copy));
      }),
    blind: (input: unknown, options: unknown) => blindItems(new Items(input, 'input'), options),
    blindMany: (inputs: unknown, options: unknown) =>
      blindItems(new Items(inputs, 'inputs', true), options),
    blindEvaluate: (secretKey: unknown, blinded: unknown, options: unknown) =>
      evaluateItems(secretKey, new Items(blinded, 'blinded'), options),
    blindEvaluateMany: (secretKey: unknown, blinded: unknown, options: unknown) =>
      evaluateItems(secretKey, new Items(blinded, 'blinded', true), options),
    blindEvaluateAsync: (secretKey: unknown, blinded: unknown, options: unknown) =>
      runWithPendingLimit(() =>
        withScopeAsync((scope) => {
          const context = readContext(scope, secretKey, options);
          return runGroupTaskAsync(group, blindEvaluate(context, new Items(blinded, 'blinded')));
        }),
      ),
    evaluate: (secretKey: unknown, input: unknown, options: unknown) =>
      withScope((scope) =>
        evaluate(readContext(scope, secretKey, options), readInput(scope, input, 'input')),
      ),
  }) as unknown as Oprf<M>;
}
