import { inspect } from 'node:util';
import { ristretto255_oprf as noble } from '@noble/curves/ed25519.js';
import { describe, expect, test } from 'vitest';
import { Items } from '../../../src/protocols/oprf/arguments.ts';
import { createRequest } from '../../../src/protocols/oprf/request.ts';
import * as steps from '../../../src/protocols/oprf/steps.ts';
import { createSuite, MODES } from '../../../src/protocols/oprf/suite.ts';
import { withScope } from '../../../src/secret/scope.ts';
import { bytes, expectCode, hex, list, NOT_A_POINT, seeded, text } from '../../support/apis.ts';
import { describeWith } from '../../support/needs.ts';
import { copies, flipped, sharedVectors, VECTORS, withRandom } from '../../support/protocols.ts';
import { ristretto } from './ristretto.ts';

const IDENTITY = new Uint8Array(32).fill(0xff).fill(0x7f, 31);
const rfc = sharedVectors('rfc9497-ristretto255.json');

/** Runs one exchange on ristretto255. `random` lists the scalars that the group generates. */
function runOnRistretto(mode, seed, keyInfo, inputs, info, random = []) {
  const group = ristretto(random);
  return withScope((scope) => {
    const context = { ...createSuite(group, 'ristretto255-SHA512', mode), scope, info };
    const secret = steps.deriveSecret({ ...context, info: keyInfo }, seed);
    const [publicKey] = mode === 'oprf' ? [] : group.multiply([[undefined, secret]]);
    const server = { ...context, secret, publicKey: mode === 'voprf' ? publicKey : undefined };
    const request = createRequest(context, new Items(inputs, 'inputs', true), publicKey);
    const task = steps.blindEvaluate(server, new Items(request.blinded, 'blinded', true));
    let step = task.next();
    while (!step.done) step = task.next(group.multiply(step.value));
    const outputs = request.finalize(step.value);
    expect(inputs.map((input) => steps.evaluate(server, input))).toEqual(outputs);
    const key = publicKey && steps.deriveVerificationKey(context, publicKey);
    return { secret: secret.slice(), key, blinded: request.blinded, ...step.value, outputs };
  });
}

describeWith({ '../shared/vectors/rfc9497-ristretto255.json': rfc }, 'RFC 9497', () => {
  test.each(MODES)('matches its vectors for %s', (mode) => {
    const { seed, keyInfo, skSm, vectors } = rfc.find((each) => MODES[each.mode] === mode);
    for (const { Input, Blind, Info = '', Proof, ...expected } of vectors) {
      const random = [...Blind.split(','), Proof?.r ?? ''].map(bytes);
      const actual = runOnRistretto(
        mode,
        bytes(seed),
        bytes(keyInfo),
        Input.split(',').map(bytes),
        bytes(Info),
        random,
      );
      expect([actual.secret, actual.proof ?? []].map(hex)).toEqual([skSm, Proof?.proof ?? '']);
      expect(
        [actual.blinded, actual.evaluated, actual.outputs].map((all) => all.map(hex).join()),
      ).toEqual([expected.BlindedElement, expected.EvaluationElement, expected.Output]);
    }
    expect(vectors.length).toBeGreaterThan(1);
  });
});

test("noble's client accepts a batch whose indices and lengths exceed one byte", () => {
  const [inputs, info] = [list(260, (i) => seeded(i, i + 1)), seeded('info', 300)];
  const blinds = list(260, (i) => seeded(`blind ${i}`).fill(1, 31));
  const actual = runOnRistretto(
    'poprf',
    seeded('key'),
    info,
    inputs,
    info,
    blinds.map((blind) => blind.slice()),
  );
  const items = inputs.map((input, i) => ({
    input,
    blind: blinds[i],
    blinded: actual.blinded[i],
    evaluated: actual.evaluated[i],
  }));
  expect(noble.poprf(info).finalizeBatch(items, actual.proof, actual.key)).toEqual(actual.outputs);
});

const suites = copies.flatMap(([backend, api]) => MODES.map((mode) => [mode, backend, api]));

describe.each(suites)('%s on %s', (mode, _, api) => {
  const scheme = api[mode];
  const { secretKey, publicKey } = scheme.deriveKeyPair(seeded('key'), 'name');
  const server = mode === 'poprf' ? { info: 'today' } : undefined;
  const client = mode === 'oprf' ? undefined : { publicKey, ...server };
  const input = text('password');
  const evaluateDirectly = (message) => scheme.evaluate(secretKey, message, server);

  test("matches the model's vectors", () => {
    const vectors = VECTORS.oprf.filter((vector) => MODES[vector.mode] === mode);
    for (const { seed, keyInfo, pkSm, Input, Output } of vectors) {
      const keys = scheme.deriveKeyPair(bytes(seed), bytes(keyInfo));
      expect([keys.publicKey, scheme.evaluate(keys.secretKey, bytes(Input))].map(hex)).toEqual([
        pkSm,
        Output,
      ]);
    }
    expect(vectors).toHaveLength(mode === 'poprf' ? 0 : 1);
  });

  test.each([0, 1, 1025, 65_534])(
    'an input of %i bytes has the same output as evaluate',
    async (length) => {
      const message = seeded(length, length);
      const [request, secondRequest] = list(2, () => scheme.blind(message, client));
      expect(secondRequest.blinded).not.toEqual(request.blinded);
      expect(request.finalize(scheme.blindEvaluate(secretKey, request.blinded, server))).toEqual(
        evaluateDirectly(message),
      );
      expect(
        secondRequest.finalize(
          await scheme.blindEvaluateAsync(secretKey, secondRequest.blinded, server),
        ),
      ).toEqual(evaluateDirectly(message));
    },
  );

  test.each([1, 2, 17, 300])('a batch of %i has the same outputs as evaluate', (count) => {
    const inputs = list(count, (i) => seeded(i % 200, i % 40));
    const request = scheme.blindMany(inputs, client);
    const response = scheme.blindEvaluateMany(secretKey, request.blinded, server);
    expect(response.proof?.length).toBe(mode === 'oprf' ? undefined : 64);
    expect(request.finalize(response)).toEqual(inputs.map(evaluateDirectly));
  });

  test('async calls fail independently, and outlive their key', async () => {
    const requests = list(40, () => scheme.blind(input, client));
    const copy = scheme.importKey(secretKey.export()).secretKey;
    const pending = requests.map(({ blinded }, i) =>
      scheme.blindEvaluateAsync(copy, i === 7 ? IDENTITY : blinded, server),
    );
    copy.destroy();
    const settled = await Promise.allSettled(pending);
    expect(settled[7].reason.code).toBe('ERR_INVALID_POINT');
    for (const [i, { value }] of settled.entries()) {
      if (i !== 7) expect(requests[i].finalize(value)).toEqual(evaluateDirectly(input));
    }
  });

  test.each([NOT_A_POINT, IDENTITY])('an invalid element is rejected', (invalid) => {
    const request = scheme.blindMany([input, input], client);
    const response = scheme.blindEvaluateMany(secretKey, request.blinded, server);
    expectCode(
      () => scheme.blindEvaluate(secretKey, invalid, server),
      'ERR_INVALID_POINT',
      'blinded',
    );
    expectCode(
      () => scheme.blindEvaluateMany(secretKey, request.blinded.with(1, invalid), server),
      'ERR_INVALID_POINT',
      'blinded[1]',
    );
    const evaluated = response.evaluated.with(1, invalid);
    expectCode(
      () => request.finalize({ ...response, evaluated }),
      'ERR_INVALID_POINT',
      'evaluated[1]',
    );
    if (client)
      expectCode(
        () => scheme.blind(input, { publicKey: invalid }),
        'ERR_INVALID_POINT',
        'publicKey',
      );
  });

  test('rejects arguments that exceed a limit', () => {
    const long = new Uint8Array(65_535);
    for (const run of [
      () => scheme.blind(long, client),
      () => evaluateDirectly(long),
      () => scheme.deriveKeyPair(seeded(1), long),
      () => scheme.deriveKeyPair(seeded(1, 31)),
      () => scheme.blindMany([], client),
      () => scheme.blindMany(Array(65_536), client),
      () => scheme.blindEvaluateMany(secretKey, Array(65_536), server),
      () => scheme.evaluate(secretKey, input, { info: mode === 'poprf' ? long : 'x' }),
      () => scheme.blind(input, client ? undefined : { publicKey }),
      () => scheme.blindMany([input], client).finalize({ evaluated: [] }),
    ]) {
      expectCode(run, 'ERR_INVALID_ARGUMENT');
    }
    expectCode(() => scheme.deriveKeyPair(new Uint8Array(32)), 'ERR_INVALID_KEY', 'zeros');
  });

  test('its keys have a distinct kind', () => {
    const generated = scheme.keygen();
    expect(generated.secretKey.export()).toMatch(
      `curve9767-${mode}-secret1-${hex(generated.secretKey.toBytes())}`,
    );
    expect(
      api.Point.BASE.multiply(api.Scalar.fromBytes(generated.secretKey.toBytes())).toBytes(),
    ).toEqual(generated.publicKey);
    expect(scheme.importPublicKey(scheme.exportPublicKey(publicKey))).toEqual(publicKey);
    for (const kind of ['ecdh', 'schnorr', ...MODES].filter((other) => other !== mode)) {
      const other = api[kind].keygen().secretKey;
      expectCode(() => scheme.blindEvaluate(other, publicKey, server), 'ERR_INVALID_KEY', kind);
      expectCode(() => scheme.importKey(other.export()), 'ERR_INVALID_KEY', `${kind}.importKey`);
      expectCode(
        () => api[kind].importKey(secretKey.export()),
        'ERR_INVALID_KEY',
        `${mode}.importKey`,
      );
    }
    expectCode(() => api.ecdh.getSharedSecret(secretKey, publicKey), 'ERR_INVALID_KEY');
  });

  test('a request is opaque, and can be destroyed', () => {
    const request = scheme.blind(input, client);
    const response = scheme.blindEvaluate(secretKey, request.blinded, server);
    expect(inspect(request)).toBe('OprfRequest(hidden)');
    expectCode(() => JSON.stringify(request), 'ERR_INVALID_ARGUMENT');
    expect(() => structuredClone(request)).toThrow('could not be cloned');
    request.blinded.fill(0);
    expect(request.finalize(response)).toEqual(evaluateDirectly(input));
    request[Symbol.dispose]();
    expectCode(() => request.finalize(response), 'ERR_INVALID_STATE');
  });

  if (mode === 'oprf') return;

  test('an invalid proof is rejected, and a valid one is then accepted', () => {
    const request = scheme.blindMany([input, seeded(1)], client);
    const respond = (key, options) => scheme.blindEvaluateMany(key, request.blinded, options);
    const valid = respond(secretKey, server);
    for (const invalid of [
      ...[0, 31, 32, 63].map((offset) => ({ ...valid, proof: flipped(valid.proof, offset, 0x80) })),
      { ...valid, proof: new Uint8Array(64) },
      { ...valid, evaluated: valid.evaluated.toReversed() },
      respond(scheme.keygen().secretKey, server),
      ...(server ? [respond(secretKey, { info: 'tomorrow' })] : []),
    ]) {
      expectCode(() => request.finalize(invalid), 'ERR_INVALID_PROOF');
    }
    expectCode(
      () => request.finalize({ evaluated: valid.evaluated }),
      'ERR_INVALID_ARGUMENT',
      'proof',
    );
    expect(request.finalize(valid)[0]).toEqual(evaluateDirectly(input));
  });

  test('repeated randomness does not repeat the nonce', () => {
    const [k, { Scalar }] = [secretKey.toBytes(), api];
    const recoverNonce = (blinded) => {
      const { proof } = withRandom([seeded('same')], () =>
        scheme.blindEvaluate(secretKey, blinded, server),
      );
      const [c, s] = [0, 32].map((offset) => Scalar.fromBytes(proof.subarray(offset, offset + 32)));
      const t = server
        ? Scalar.fromBytes(k).add(deriveTweak(api, server.info))
        : Scalar.fromBytes(k);
      return hex(s.add(c.multiply(t)).toBytes());
    };
    const [a, b] = list(2, () => scheme.blind(input, client).blinded);
    expect(recoverNonce(a)).toBe(recoverNonce(a));
    expect(recoverNonce(a)).not.toBe(recoverNonce(b));
  });
});

const deriveTweak = (api, info) =>
  api.hashToScalar(text(`Info\0${String.fromCharCode(info.length)}${info}`), {
    DST: 'HashToScalar-OPRFV1-\x02-curve9767-SHAKE256',
  });

test('an info that cancels the key is rejected on both sides', () => {
  const [[, api]] = copies;
  const { secretKey, publicKey } = api.poprf.keygen(deriveTweak(api, 'x').negate().toBytes());
  expectCode(
    () => api.poprf.blind(text(''), { publicKey, info: 'x' }),
    'ERR_INVALID_KEY',
    'cancels',
  );
  expectCode(
    () => api.poprf.blindEvaluate(secretKey, publicKey, { info: 'x' }),
    'ERR_INVALID_KEY',
    'cancels',
  );
});

test('the largest batch has one proof', () => {
  const [[, { voprf }]] = copies;
  const { secretKey, publicKey } = voprf.keygen();
  const inputs = list(65_535, (i) => Uint8Array.of(i, i >> 8));
  const request = voprf.blindMany(inputs, { publicKey });
  const outputs = request.finalize(voprf.blindEvaluateMany(secretKey, request.blinded));
  expect(outputs.at(-1)).toEqual(voprf.evaluate(secretKey, inputs.at(-1)));
});
