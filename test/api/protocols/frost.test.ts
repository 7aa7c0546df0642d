import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import { ristretto255_FROST as noble } from '@noble/curves/ed25519.js';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createAnnouncement } from '../../../src/protocols/frost/announcements.ts';
import { DKG } from '../../../src/protocols/frost/dkg.ts';
import { createFrost } from '../../../src/protocols/frost/frost.ts';
import { SHARE } from '../../../src/protocols/frost/keys.ts';
import { evaluatePolynomial } from '../../../src/protocols/frost/sharing.ts';
import { withScope } from '../../../src/secret/scope.ts';
import { bytes, expectCode, hex, list, NOT_A_POINT, seeded, text } from '../../support/apis.ts';
import * as model from '../../support/model.ts';
import { describeWith } from '../../support/needs.ts';
import { copies, flipped, sharedVectors, withRandom } from '../../support/protocols.ts';
import { ristretto } from './ristretto.ts';

const rfc = sharedVectors('rfc9591-ristretto255.json');
const CONTEXT = 'FROST-RISTRETTO255-SHA512-v1';
const IDENTITY = new Uint8Array(32).fill(0xff).fill(0x7f, 31);
const message = text('release 1.0');

const createRistrettoFrost = (randomScalars) =>
  createFrost({
    group: ristretto(randomScalars),
    context: CONTEXT,
    challengePrefix: `${CONTEXT}chal`,
    encodeMessage: (input) => input,
  });

function runSigning(frost, shares, signed = message) {
  const rounds = shares.map(frost.commit);
  const commitments = rounds.map((round) => round.commitment);
  const parts = rounds.map((round) => round.sign(signed, commitments));
  return {
    commitments,
    parts,
    signature: frost.aggregate(shares[0].group, signed, commitments, parts),
  };
}

const startParties = (frost, threshold, count, session = 'test') =>
  list(count, (i) => frost.dkg({ session, threshold, count, identifier: i + 1 }));

function runDkg(parties) {
  const announcements = parties.map((party) => party.announcement);
  const deals = parties.map((party) => party.deal(announcements));
  const confirmations = parties.map((party) => party.confirm(deals));
  return parties.map((party) => party.finish(confirmations).share);
}

function expectSenderError(run, code, participant) {
  expect(run).toThrow(
    expect.objectContaining({
      code,
      participant,
      message: expect.stringMatching(`(signer|participant) ${participant} `),
    }),
  );
}

const replaceBytes = (original, replacement, offset) => {
  const copy = Uint8Array.from(original);
  copy.set(replacement, offset);
  return copy;
};

describeWith({ '../shared/vectors/rfc9591-ristretto255.json': rfc }, 'RFC 9591', () => {
  test('matches the test vectors', () => {
    const { inputs, round_one_outputs: roundOne, round_two_outputs: roundTwo } = rfc;
    const frost = createRistrettoFrost(
      [inputs.group_secret_key, ...inputs.share_polynomial_coefficients].map(bytes),
    );
    const { group, shares } = frost.deal({ threshold: 2, count: 3 });
    expect(hex(group.publicKey)).toBe(inputs.group_public_key);
    expect(shares.map((share) => hex(SHARE.read(share).scalar))).toEqual(
      inputs.participant_shares.map((each) => each.participant_share),
    );
    const random = roundOne.outputs.flatMap((each) => [
      each.hiding_nonce_randomness,
      each.binding_nonce_randomness,
    ]);
    const signers = inputs.participant_list.map((identifier) => shares[identifier - 1]);
    const actual = withRandom(random.map(bytes), () =>
      runSigning(frost, signers, bytes(inputs.message)),
    );
    expect(actual.commitments.map((each) => hex(each.slice(32)))).toEqual(
      roundOne.outputs.map((each) => each.hiding_nonce_commitment + each.binding_nonce_commitment),
    );
    expect(actual.parts.map(hex)).toEqual(roundTwo.outputs.map((each) => each.sig_share));
    expect(hex(actual.signature)).toBe(rfc.final_output.sig);
  });
});

test('on ristretto255, noble aggregates the same parts, and verifies a generated key', () => {
  const frost = createRistrettoFrost();
  const { group, shares } = frost.deal({ threshold: 3, count: 300 });
  const signers = [299, 0, 255, 256].map((i) => shares[i]);
  const { commitments, parts, signature } = runSigning(frost, signers);
  const ids = signers.map(({ identifier }) => noble.Identifier.fromNumber(identifier));
  const nobleCommitments = commitments.map((each, i) => ({
    identifier: ids[i],
    hiding: each.slice(32, 64),
    binding: each.slice(64),
  }));
  const keys = ristretto().multiply(signers.map((share) => [undefined, SHARE.read(share).scalar]));
  const indexById = (values) => Object.fromEntries(ids.map((id, i) => [id, values[i]]));
  const noblePublic = {
    signers: { min: 3, max: 300 },
    commitments: SHARE.read(shares[0]).groupInfo.commitments,
    verifyingShares: indexById(keys),
  };
  expect(noble.aggregate(noblePublic, nobleCommitments, message, indexById(parts))).toEqual(
    signature,
  );
  expect(noble.verify(signature, message, group.publicKey)).toBe(true);

  const generated = runDkg(startParties(frost, 2, 3)).slice(1);
  expect(
    noble.verify(runSigning(frost, generated).signature, message, generated[0].group.publicKey),
  ).toBe(true);
});

describe.each(copies)('on %s', (_, { frost, schnorr, ecdh }) => {
  const { group, shares } = frost.deal({ threshold: 2, count: 3 });
  const signAndVerify = (signers) =>
    schnorr.verify(runSigning(frost, signers).signature, message, signers[0].group.publicKey);

  test('any subset of at least threshold signers, in any order, produces a valid signature', () => {
    const cases = fc.integer({ min: 2, max: 7 }).chain((count) =>
      fc.integer({ min: 2, max: count }).chain((threshold) =>
        fc.record({
          sizes: fc.constant({ threshold, count }),
          indices: fc.shuffledSubarray([...Array(count).keys()], { minLength: threshold }),
          usesDealer: fc.boolean(),
        }),
      ),
    );
    const property = fc.property(cases, ({ sizes, indices, usesDealer }) => {
      const allShares = usesDealer
        ? frost.deal(sizes).shares
        : runDkg(startParties(frost, sizes.threshold, sizes.count));
      expect(new Set(allShares.map((share) => share.group.export())).size).toBe(1);
      return signAndVerify(indices.map((i) => frost.importShare(allShares[i].export())));
    });
    fc.assert(property, { seed: 9767, numRuns: 25 });
  });

  test('a part matches docs/formats.md', () => {
    const [hiding, binding] = [seeded('hiding'), seeded('binding')];
    const round = withRandom([hiding, binding], () => frost.commit(shares[2]));
    const commitments = [frost.commit(shares[0]).commitment, round.commitment];
    const scalar = bytes(shares[2].export().slice(28, 92));
    const hashLabeled = (label, ...parts) =>
      model.xof(64, `FROST-CURVE9767-SHAKE256-v1${label}`, ...parts);
    const reduce = (wide) => model.toInteger(wide) % model.ORDER;
    const M = ['2.16.840.1.101.3.4.2.8:', createHash('sha3-256').update(message).digest()];
    const rho = commitments.map((each) =>
      reduce(
        hashLabeled(
          'rho',
          group.publicKey,
          hashLabeled('msg', ...M),
          hashLabeled('com', ...commitments),
          each.slice(0, 32),
        ),
      ),
    );
    const [a, b] = commitments.map((each, i) =>
      model.sum(
        model.decode(each.slice(32, 64)),
        model.multiply(model.decode(each.slice(64)), rho[i]),
      ),
    );
    const c = reduce(
      model.xof(64, 'curve9767-sign-e:', model.encode(model.sum(a, b)), group.publicKey, ...M),
    );
    const minusHalf = (model.ORDER - 1n) / 2n;
    const z =
      reduce(hashLabeled('nonce', hiding, scalar)) +
      reduce(hashLabeled('nonce', binding, scalar)) * rho[1] +
      minusHalf * model.toInteger(scalar) * c;
    expect(model.toInteger(round.sign(message, commitments.toReversed()))).toBe(z % model.ORDER);
  });

  test('shares of an existing key sign a digest', () => {
    const { secretKey, publicKey } = schnorr.keygen();
    const dealt = frost.deal({ threshold: 2, count: 2, secretKey });
    const [digest, options] = [seeded(1, 48), { hash: 'SHA-384' }];
    const rounds = dealt.shares.map(frost.commit);
    const commitments = rounds.map((round) => round.commitment);
    const parts = rounds.map((round) => round.signDigest(digest, commitments, options));
    const signature = frost.aggregateDigest(dealt.group, digest, commitments, parts, options);
    expect(schnorr.verifyDigest(signature, digest, publicKey, options)).toBe(true);
    expect(schnorr.verify(schnorr.sign(message, secretKey), message, publicKey)).toBe(true);
  });

  test('a round signs once, even after an error or a reentrant call', () => {
    const other = frost.commit(shares[1]).commitment;
    for (const useRound of [
      (round) => round.sign(message, [round.commitment, other]),
      (round) =>
        expectCode(() => round.sign('text', [round.commitment, other]), 'ERR_INVALID_ARGUMENT'),
      (round) => expectCode(() => round.signDigest(message, []), 'ERR_INVALID_ARGUMENT'),
      (round) => round.destroy(),
      (round) => {
        const signAgain = () =>
          expectCode(() => round.sign(seeded(1), [round.commitment, other]), 'ERR_INVALID_STATE') ??
          other;
        round.sign(message, Object.defineProperty([round.commitment], 1, { get: signAgain }));
      },
    ]) {
      const round = frost.commit(shares[0]);
      const clone = Object.assign(Object.create(Object.getPrototypeOf(round)), round);
      useRound(round);
      for (const used of [round, clone])
        expectCode(() => used.sign(message, [round.commitment, other]), 'ERR_INVALID_STATE');
    }
  });

  test('an invalid commitment list is rejected', () => {
    const [other, third] = [1, 2].map((i) => frost.commit(shares[i]).commitment);
    for (const [createList, expectedMessage, code = 'ERR_INVALID_ARGUMENT'] of [
      [(own) => [own], 'from 2 to 3'],
      [(own) => [own, other, third, third], 'from 2 to 3'],
      [(own) => [own, other, other], 'signer 2 is repeated'],
      [(own) => [own, other.with(0, 4)], 'unknown signer'],
      [(own) => [own, other.with(0, 0)], 'unknown signer'],
      [(own) => [own, other.with(31, 1)], 'unknown signer'],
      [() => [other, third], 'does not contain the commitment of this round, from signer 1'],
      [
        () => [frost.commit(shares[0]).commitment, other],
        'does not contain the commitment of this round, from signer 1',
      ],
      [(own) => [own, replaceBytes(other, IDENTITY, 32)], 'signer 2', 'ERR_INVALID_POINT'],
      [(own) => [own, replaceBytes(other, NOT_A_POINT, 64)], 'signer 2', 'ERR_INVALID_POINT'],
    ]) {
      const round = frost.commit(shares[0]);
      expectCode(() => round.sign(message, createList(round.commitment)), code, expectedMessage);
    }
  });

  test('the error for an invalid part identifies its signer', () => {
    const { commitments, parts } = runSigning(frost, [shares[2], shares[0], shares[1]]);
    for (const [index, signer] of [3, 1, 2].entries()) {
      for (const invalid of [
        flipped(parts[index], 0),
        new Uint8Array(32).fill(255),
        parts[index].slice(1),
        new Uint8Array(32),
      ]) {
        expectSenderError(
          () => frost.aggregate(group, message, commitments, parts.with(index, invalid)),
          'ERR_INVALID_PROOF',
          signer,
        );
      }
    }
    expectCode(
      () => frost.aggregate(group, message, commitments, parts.slice(1)),
      'ERR_INVALID_ARGUMENT',
      'parts',
    );
  });

  test('one invalid part is found at any index of a longer list', () => {
    const signers = frost.deal({ threshold: 4, count: 9 }).shares.slice(2).toReversed();
    const { commitments, parts } = runSigning(frost, signers);
    for (const [index, signer] of signers.entries()) {
      const invalid = parts.with(index, flipped(parts[index], 0));
      expect(() => frost.aggregate(signer.group, message, commitments, invalid)).toThrow(
        expect.objectContaining({ participant: signer.identifier, index }),
      );
    }
  });

  test('results own their buffers, so none exposes secret memory', () => {
    const { commitments, parts, signature } = runSigning(frost, shares);
    for (const result of [...commitments, ...parts, signature, group.publicKey]) {
      expect(result.buffer.byteLength).toBe(result.length);
    }
  });

  test('index identifies a sender that uses the identifier of another signer', () => {
    const round = frost.commit(shares[0]);
    const commitments = [frost.commit(shares[2]).commitment.with(0, 2), round.commitment];
    const parts = [seeded(1).fill(0, 31), round.sign(message, commitments)];
    expect(() => frost.aggregate(group, message, commitments, parts)).toThrow(
      expect.objectContaining({ participant: 2, index: 0 }),
    );
  });

  test('shares and groups round-trip as text, and a share is opaque', () => {
    const [shareText, groupText] = [shares[1].export(), group.export()];
    const share = frost.importShare(`\ufeff${shareText.toUpperCase()}\r\n`);
    expect([
      share.identifier,
      share.export(),
      frost.importGroup(`${groupText}\n`).export(),
    ]).toEqual([2, shareText, groupText]);
    expectCode(
      () => frost.importShare(shareText.slice(0, -8)),
      'ERR_INVALID_KEY',
      'truncated or changed',
    );
    expectCode(() => frost.importShare(groupText), 'ERR_INVALID_KEY', 'frost.importGroup');
    expectCode(() => schnorr.importKey(shareText), 'ERR_INVALID_KEY', 'frost.importShare');
    const body = bytes(shareText.slice(24, -8));
    for (const forged of [
      body.with(1, 3),
      body.with(1, 0),
      flipped(body, 5),
      body.with(35, 1),
      body.slice(0, -32),
      body.slice(0, 20),
    ]) {
      expectCode(
        () => frost.importShare(model.exportKey('frost', forged)),
        'ERR_INVALID_KEY',
        'valid checksum',
      );
    }
    const round = frost.commit(share);
    expect([share, round].map((object) => inspect(object))).toEqual([
      'FrostShare(hidden)',
      'FrostRound(hidden)',
    ]);
    for (const object of [share, round, group, startParties(frost, 2, 2)[0]]) {
      expectCode(() => JSON.stringify(object), 'ERR_INVALID_ARGUMENT');
      expect(() => structuredClone(object)).toThrow('could not be cloned');
    }
    share.destroy();
    for (const use of [
      () => share.export(),
      () => frost.commit(share),
      () => round.sign(message, [round.commitment, round.commitment]),
    ]) {
      expectCode(use, 'ERR_KEY_DESTROYED');
    }
  });

  test('other key types and out-of-range sizes are rejected', () => {
    expectCode(() => frost.commit(schnorr.keygen().secretKey), 'ERR_INVALID_ARGUMENT');
    expectCode(() => schnorr.sign(message, shares[0]), 'ERR_INVALID_ARGUMENT');
    expectCode(
      () => frost.deal({ threshold: 2, count: 2, secretKey: ecdh.keygen().secretKey }),
      'ERR_INVALID_KEY',
    );
    for (const [threshold, count] of [
      [1, 3],
      [4, 3],
      [2, 1001],
      [2.5, 3],
    ]) {
      expectCode(() => frost.deal({ threshold, count }), 'ERR_INVALID_ARGUMENT');
      expectCode(
        () => frost.dkg({ threshold, count, identifier: 1, session: 's' }),
        'ERR_INVALID_ARGUMENT',
      );
    }
    expect(signAndVerify(frost.deal({ threshold: 2, count: 1000 }).shares.slice(-2))).toBe(true);
  });

  describe('a key generation', () => {
    test('identifies the sender of an invalid announcement, and can be retried', () => {
      const parties = startParties(frost, 2, 3);
      const valid = parties.map((party) => party.announcement);
      for (const [invalid, code] of [
        [startParties(frost, 3, 3)[1].announcement, 'ERR_INVALID_ARGUMENT'],
        [valid[2], 'ERR_INVALID_ARGUMENT'],
        [valid[1].with(0, 2), 'ERR_INVALID_ARGUMENT'],
        [valid[2].with(3, 2), 'ERR_INVALID_PROOF'],
        [startParties(frost, 2, 3, 'other')[1].announcement, 'ERR_INVALID_PROOF'],
        [startParties(frost, 2, 4)[1].announcement, 'ERR_INVALID_PROOF'],
        ...[4, 36, 68, 100].map((offset) => [
          replaceBytes(valid[1], group.publicKey, offset),
          'ERR_INVALID_PROOF',
        ]),
        ...[4, 36, 68, 100].map((offset) => [
          replaceBytes(valid[1], IDENTITY, offset),
          'ERR_INVALID_POINT',
        ]),
        [flipped(valid[1], 163, 0x80), 'ERR_INVALID_PROOF'],
      ]) {
        expectSenderError(() => parties[0].deal(valid.with(1, invalid)), code, 2);
      }
      expectCode(
        () => parties[0].deal(valid.with(0, startParties(frost, 2, 3)[0].announcement)),
        'ERR_INVALID_ARGUMENT',
        'own',
      );
      expectCode(() => parties[0].confirm(valid), 'ERR_INVALID_STATE', 'deal');
      expect(signAndVerify(runDkg(parties).slice(1))).toBe(true);
      expectCode(() => parties[0].finish(valid), 'ERR_INVALID_STATE');
    });

    test.each([
      ...[0, 1, 2].map((degree) => [`commitments of degree ${degree}`, { degree }]),
      ...[1, 2, 4].map((identifier) => [`share of participant ${identifier}`, { identifier }]),
    ])('deal rejects announcements that cancel in the %s', (name, { degree = 0, identifier }) => {
      const parties = startParties(frost, 3, 4);
      const valid = parties.map((party) => party.announcement);
      const states = parties.map((party) => DKG.read(party));
      const { session, polynomial } = states[3];
      const curve = session.suite.group;
      const forged = withScope((scope) => {
        const total = states
          .map((state) =>
            identifier
              ? evaluatePolynomial(scope, curve, state.polynomial, identifier)
              : state.polynomial[degree],
          )
          .reduce((sum, term) => curve.addScalars(scope, sum, term));
        const coefficient = curve.subtractScalars(scope, polynomial[degree], total);
        const publicKey = valid[3].subarray(4, 36);
        return createAnnouncement(session, 4, publicKey, polynomial.with(degree, coefficient));
      });
      for (const party of parties.slice(0, 3)) {
        expectCode(() => party.deal(valid.with(3, forged)), 'ERR_INVALID_POINT', name);
      }
      expect(signAndVerify(runDkg(parties).slice(1))).toBe(true);
    });

    test('reads messages from one shared buffer, and retains no view of it', () => {
      const parties = startParties(frost, 2, 3);
      let messages = parties.map((party) => party.announcement);
      for (const step of ['deal', 'confirm', 'finish']) {
        const { length } = messages[0];
        const buffer = Buffer.concat([Buffer.alloc(1), ...messages]);
        const views = list(3, (i) => buffer.subarray(1 + i * length, 1 + (i + 1) * length));
        messages = parties.map((party) => party[step](views));
        buffer.fill(0);
      }
      expect(signAndVerify(messages.map(({ share }) => share))).toBe(true);
    });

    test('identifies the sender of an invalid share', () => {
      const parties = startParties(frost, 2, 3);
      const announcements = parties.map((party) => party.announcement);
      DKG.read(parties[2]).polynomial[1][0] ^= 1;
      const deals = parties.map((party) => party.deal(announcements));
      expectSenderError(() => parties[0].confirm(deals), 'ERR_INVALID_PROOF', 3);
      expectSenderError(
        () => parties[0].confirm(deals.with(1, flipped(deals[1], 50))),
        'ERR_DECRYPTION_FAILED',
        2,
      );
    });

    test('returns no key if a participant equivocates', () => {
      const [[a, b, c], [, , cAlternate]] = [startParties(frost, 2, 3), startParties(frost, 2, 3)];
      const listAnnouncements = (third) => [a, b, third].map((party) => party.announcement);
      const deals = [a.deal(listAnnouncements(c)), b.deal(listAnnouncements(cAlternate))];
      const [dealsForA, dealsForB] = [c, cAlternate].map((third) => [
        ...deals,
        third.deal(listAnnouncements(third)),
      ]);
      const [fromA, fromB] = [a.confirm(dealsForA), b.confirm(dealsForB)];
      expectCode(
        () => a.finish([fromA, fromB, fromA.with(3, 3)]),
        'ERR_INVALID_PROOF',
        'participant 2 received different announcements',
      );
      expectCode(
        () => b.finish([fromA, fromB, fromB.with(3, 3)]),
        'ERR_INVALID_PROOF',
        'participant 1 received different announcements',
      );
    });
  });
});
