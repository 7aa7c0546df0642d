import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import createNoiseC from 'noise-c.wasm';
import { describe, expect, test } from 'vitest';
import { bytes, expectCode, hex, list, seeded, text } from '../../support/apis.ts';
import { describeWith } from '../../support/needs.ts';
import {
  copies,
  flipped,
  LETTERS,
  optionsFor,
  PATTERNS,
  sharedVectors,
  suites,
  VECTORS,
  withRandom,
} from '../../support/protocols.ts';

const [FAILED, STATE, ARGUMENT] = ['DECRYPTION_FAILED', 'INVALID_STATE', 'INVALID_ARGUMENT'].map(
  (name) => `ERR_${name}`,
);
const cacophony = sharedVectors('cacophony-25519-chachapoly-sha256.json');
const wasmBinary = readFileSync('node_modules/noise-c.wasm/src/noise-c.wasm');
const noiseC = await new Promise((resolve) => createNoiseC({ wasmBinary }, resolve));
const psk = seeded('psk');
const hello = text('hello');
const codeOf = (run) => {
  try {
    run();
  } catch (error) {
    return error.code;
  }
};

function expectVector(api, curve, v, prepare) {
  const pattern = v.protocol_name.split('_')[1];
  let sides = ['init', 'resp'].map((side, i) => {
    const [own, peer] = [v[`${side}_static`], v[`${side}_remote_static`]];
    return api.noise(curve)[i ? 'responder' : 'initiator'](pattern, {
      prologue: bytes(v[`${side}_prologue`]),
      handshakePayloads: true,
      secretKey: own && curve.keygen(bytes(own)).secretKey,
      peerPublicKey: peer && prepare(bytes(peer)),
      psk: v[`${side}_psks`] && bytes(v[`${side}_psks`][0]),
      trusts: /[XI]/.test(pattern[1 - i]) ? () => true : undefined,
    });
  });
  for (const [i, { payload, ciphertext }] of v.messages.entries()) {
    const [from, to] = [sides[i % 2], sides[1 - (i % 2)]];
    const secret = bytes(i % 2 ? v.resp_ephemeral : v.init_ephemeral);
    const sent = withRandom([secret], () =>
      (from.write ?? from.encrypt).call(from, bytes(payload)),
    );
    expect(hex(sent)).toBe(ciphertext);
    expect(hex((to.read ?? to.decrypt).call(to, sent))).toBe(payload);
    if (from.done) sides = sides.map((side) => side.transport());
  }
  expect(sides.map((side) => hex(side.handshakeHash))).toEqual(Array(2).fill(v.handshake_hash));
}

describe.each(copies)('on %s', (_, api) => {
  const expectBoth = (curve) => (v) => {
    for (const prepare of [(key) => key, curve.prepare]) expectVector(api, curve, v, prepare);
  };
  test.each(VECTORS.noise)('$protocol_name gives the vectors', expectBoth(api.ecdh));

  describeWith(
    { '../shared/vectors/cacophony-25519-chachapoly-sha256.json': cacophony },
    'Cacophony',
    () => {
      test('has its vectors given', () => {
        const all = cacophony.vectors ?? cacophony;
        expect(all.length).toBeGreaterThan(LETTERS.length);
        all.forEach(expectBoth(api.x25519));
      });
    },
  );

  test.each(LETTERS)('%s talks to noise-c in both roles', (pattern) => {
    const { HandshakeState, CreateKeyPair, constants } = noiseC;
    for (const role of [0, 1]) {
      const own = api.x25519.keygen();
      const [secretKey, publicKey] = CreateKeyPair(constants.NOISE_DH_CURVE25519);
      const pairs = [own, { secretKey, publicKey }];
      const options = optionsFor(pattern, role ? pairs.toReversed() : pairs);
      const ours = api
        .noise(api.x25519)
        [role ? 'responder' : 'initiator'](pattern, { ...options[role], prologue: 'v1' });
      const theirRole = role ? constants.NOISE_ROLE_INITIATOR : constants.NOISE_ROLE_RESPONDER;
      const theirs = HandshakeState(`Noise_${pattern}_25519_ChaChaPoly_SHA256`, theirRole);
      theirs.Initialize(text('v1'), options[1 - role].secretKey, options[1 - role].peerPublicKey);
      for (let turn = role; !ours.done; turn++) {
        if (turn % 2) ours.read(theirs.WriteMessage());
        else theirs.ReadMessage(ours.write());
      }
      const transport = ours.transport();
      expect(hex(transport.handshakeHash)).toBe(hex(theirs.GetHandshakeHash()));
      const [sending, receiving] = theirs.Split();
      for (const message of list(pattern === 'XX' ? 300 : 3, (i) =>
        seeded(i, i === 299 ? 65519 : i),
      )) {
        expect(hex(transport.decrypt(sending.EncryptWithAd(text(''), message)))).toBe(hex(message));
        expect(hex(receiving.DecryptWithAd(text(''), transport.encrypt(message)))).toBe(
          hex(message),
        );
      }
    }
  });
});

describe.each([suites[0], suites[1], suites.find(([title]) => /wasm-simd/.test(title))])(
  '%s',
  (_, api, curve) => {
    const protocol = api.noise(curve);
    const pairs = [curve.keygen(), curve.keygen()];
    function start(pattern, ...changes) {
      const options = optionsFor(pattern, pairs, psk).map((one, i) => ({ ...one, ...changes[i] }));
      return [protocol.initiator(pattern, options[0]), protocol.responder(pattern, options[1])];
    }
    /** `pass` may change a message on its way. */
    function shake(sides, pass = (message) => message) {
      for (let i = 0; !sides[0].done || !sides[1].done; i++) {
        const reader = sides[1 - (i % 2)];
        reader.read(pass(sides[i % 2].write(), i, reader));
      }
      return sides;
    }
    const finish = (pattern, form = 'transport') =>
      shake(start(pattern)).map((side) => side[form]());
    function talk(sides) {
      const [a, b] = sides.map((side) => side.transport());
      expect([b.decrypt(a.encrypt(hello)), a.decrypt(b.encrypt(hello))]).toEqual([hello, hello]);
    }

    test.each(LETTERS)('%s names a peer only once it has proved itself', (pattern) => {
      const sides = start(pattern);
      const named = (list = sides) =>
        list.map((side) => side.peerPublicKey && hex(side.peerPublicKey));
      const key = (side, proved) =>
        proved && pattern[side] !== 'N' ? hex(pairs[side].publicKey) : undefined;
      shake(sides, (message, i) => {
        expect(named()).toEqual([key(1, i === 2), undefined]);
        return message;
      });
      const transports = sides.map((side) => side.transport());
      expect(named(transports)).toEqual([key(1, true), key(0, pattern[0] === 'X')]);
      const message = transports[0].encrypt(hello);
      expectCode(() => transports[1].decrypt(flipped(message, 0)), FAILED);
      expect(named(transports)[1]).toBe(key(0, pattern[0] === 'X'));
      transports[1].decrypt(message);
      expect([named(transports)[1], named()[1]]).toEqual([key(0, true), key(0, true)]);
    });

    test('every pattern works, and takes just the options that it needs', () => {
      const spare = { ...optionsFor('KKpsk0', pairs, psk)[0], trusts: () => true };
      for (const pattern of PATTERNS) {
        talk(shake(start(pattern)));
        for (const [side, options] of optionsFor(pattern, pairs, psk).entries()) {
          for (const name of Object.keys(spare)) {
            const wrong = { ...options, [name]: name in options ? undefined : spare[name] };
            expectCode(
              () => protocol[side ? 'responder' : 'initiator'](pattern, wrong),
              ARGUMENT,
              `options.${name}`,
            );
          }
        }
      }
      for (const pattern of [
        'N',
        'NI',
        'xx',
        'IKpsk3',
        'XXpsk4',
        'XXpsk',
        'XK1',
        'NN_x',
        'NNpsk0+psk2',
        5,
      ]) {
        expectCode(() => protocol.initiator(pattern), ARGUMENT, 'pattern');
      }
      expectCode(() => start('NNpsk0', { psk: psk.slice(1) }), ARGUMENT, '32 bytes');
      expectCode(() => start('NK', { peerPublicKey: new Uint8Array(32) }), 'ERR_INVALID_POINT');
      expectCode(() => start('NN', { ephemeral: psk }), ARGUMENT, 'ephemeral');
    });

    test('another prologue, PSK or known key gives no session', () => {
      for (const [pattern, change] of [
        ['NN', { prologue: 'other' }],
        ['XXpsk3', { psk: flipped(psk, 0) }],
        ['NK', { peerPublicKey: pairs[0].publicKey }],
        ['KN', { secretKey: pairs[1].secretKey }],
      ]) {
        expectCode(() => shake(start(pattern, change)), FAILED);
      }
    });

    test('a spoiled handshake message is refused and changes nothing, or no session comes of it', () => {
      const spoil = fc.oneof(
        fc.tuple(fc.nat(95), fc.nat(7)).map(
          ([at, bit]) =>
            (message) =>
              flipped(message, at % message.length, 1 << bit),
        ),
        fc.nat(95).map((at) => (message) => message.slice(0, at % message.length)),
        fc
          .constantFrom(1, 16, 70_000)
          .map((more) => (message) => Buffer.concat([message, Buffer.alloc(more)])),
        fc.constant((_, recorded) => recorded),
      );
      const check = (pattern, turn, change) => {
        const recorded = [];
        shake(start(pattern), (message) => recorded[recorded.push(message) - 1]);
        const sides = start(pattern);
        const target = turn % recorded.length;
        let refusal = '';
        const outcome = codeOf(() => {
          for (let i = 0; i < recorded.length; i++) {
            const [message, reader] = [sides[i % 2].write(), sides[1 - (i % 2)]];
            if (i === target) refusal = codeOf(() => reader.read(change(message, recorded[i])));
            if (i !== target || refusal === FAILED) reader.read(message);
          }
          talk(sides);
        });
        expect(refusal === FAILED || target === 0).toBe(true);
        expect(outcome).toBeOneOf(refusal === FAILED ? [undefined] : [FAILED, STATE]);
      };
      fc.assert(fc.property(fc.constantFrom(...PATTERNS), fc.nat(5), spoil, check), {
        seed: 15,
        numRuns: 300,
      });
    });

    test('trusts sees only a key whose tags held, and only true accepts', async () => {
      for (const verdict of [false, undefined, 1, 'true']) {
        const asked = [];
        const trusts = (key) => (asked.push(hex(key)) ? verdict : true);
        const [client, server] = start('IK', {}, { trusts });
        const message = client.write();
        expectCode(() => server.read(flipped(message, 95)), FAILED);
        expect(asked).toEqual([]);
        expectCode(() => server.read(message), 'ERR_UNTRUSTED_PEER');
        expect([asked, server.peerPublicKey, server.done]).toEqual([
          [hex(pairs[0].publicKey)],
          undefined,
          false,
        ]);
        for (const call of [
          () => server.read(message),
          () => server.write(),
          () => server.transport(),
        ])
          expectCode(call, STATE);
      }
      const answers = [
        () => Promise.reject(new Error('ignored')),
        () => server.write(),
        async () => true,
      ];
      const [client, server] = start('IK', {}, { trusts: () => answers.shift()() });
      const message = client.write();
      expectCode(() => server.read(message), ARGUMENT, 'readAsync');
      expectCode(() => server.read(message), STATE, 'in progress');
      await server.readAsync(message);
      client.read(server.write());
      talk([client, server]);
    });

    test('a first message with an invalid key is refused, and the real one is still read', () => {
      for (const [pattern, from] of [
        ['NN', 0],
        ['IN', 0],
        ['IN', 32],
      ]) {
        const [client, server] = start(pattern);
        const message = client.write();
        expectCode(() => server.read(message.slice().fill(0, from, from + 32)), FAILED);
        server.read(message);
        client.read(server.write());
        talk([client, server]);
      }
      expectCode(
        () => start('NNpsk0', { psk: new Uint8Array(32) }),
        'ERR_INVALID_KEY',
        'options.psk',
      );
    });

    test('destroy ends a wait for trusts', async () => {
      const asked = Promise.withResolvers();
      const [client, server] = start('IK', {}, { trusts: () => new Promise(asked.resolve) });
      const reading = server.readAsync(client.write());
      await asked.promise;
      server.destroy();
      await expect(reading).rejects.toMatchObject({ code: STATE });
    });

    test('a payload needs its option on both sides, and has a limit', () => {
      const allowed = { handshakePayloads: true };
      expectCode(() => start('NN')[0].write(hello), ARGUMENT, 'handshakePayloads');
      const [writer, refuser] = start('NK', allowed);
      expectCode(() => refuser.read(writer.write(hello)), FAILED, 'handshakePayloads');
      const sides = start('XX', allowed, allowed);
      for (const [i, overhead] of [32, 96, 64].entries()) {
        const payload = seeded(i, 65535 - overhead);
        expectCode(
          () => sides[i % 2].write(new Uint8Array(payload.length + 1)),
          ARGUMENT,
          `${payload.length}`,
        );
        expect(hex(sides[1 - (i % 2)].read(sides[i % 2].write(payload)))).toBe(hex(payload));
      }
      talk(sides);
    });

    test('a call out of turn, during an async step or after destroy is refused', async () => {
      const [client, server] = start('NK');
      for (const call of [() => server.write(), () => client.read(hello), () => client.transport()])
        expectCode(call, STATE);
      const pending = client.writeAsync();
      expectCode(() => client.write(), STATE, 'in progress');
      await expect(client.writeAsync()).rejects.toMatchObject({ code: STATE });
      server.read(await pending);
      client.read(server.write());
      const [a, b] = [client.datagrams(), server.datagrams()];
      for (const call of [() => client.write(), () => client.transport(), () => client.datagrams()])
        expectCode(call, STATE);
      client.destroy();
      expect(b.decrypt(a.encrypt(hello))).toEqual(hello);
      for (const object of [client, a]) {
        expectCode(() => JSON.stringify(object), ARGUMENT, 'nonces');
        expect(() => structuredClone(object)).toThrow('could not be cloned');
      }
      a[Symbol.dispose]();
      expectCode(() => a.encrypt(hello), STATE);

      const [doomed] = start('NK');
      const cut = doomed.writeAsync();
      doomed.destroy();
      await expect(cut).rejects.toMatchObject({ code: STATE });
    });

    test('a destroyed static key stops the step that needs it, but not one under way', async () => {
      const [first, second] = list(2, () => curve.importKey(pairs[0].secretKey.export()).secretKey);
      const [[early], [late, server]] = [first, second].map((secretKey) =>
        start('KK', { secretKey }),
      );
      first.destroy();
      expectCode(() => early.write(), 'ERR_KEY_DESTROYED');
      const pending = late.writeAsync();
      second.destroy();
      expect(server.read(await pending)).toEqual(text(''));
    });

    test('a hundred sessions at once each get their own keys', async () => {
      const hashes = await Promise.all(
        list(100, async (n) => {
          const sides = start(PATTERNS[n % PATTERNS.length]);
          for (let i = 0; !sides[0].done || !sides[1].done; i++) {
            await sides[1 - (i % 2)].readAsync(await sides[i % 2].writeAsync());
          }
          const [a, b] = sides.map((side) => side.transport());
          expect(b.decrypt(a.encrypt(hello))).toEqual(hello);
          return hex(a.handshakeHash);
        }),
      );
      expect(new Set(hashes).size).toBe(100);
    });

    /** Deliveries of the first `count` messages, dropped, repeated, reordered and spoiled. */
    const deliveries = (count) =>
      fc.array(fc.tuple(fc.nat(count - 1), fc.option(fc.nat(999), { freq: 2 })), {
        maxLength: 200,
        size: 'max',
      });

    test('ordered messages are taken only whole and in order', () => {
      const check = (order) => {
        const [sender, receiver] = finish('NN');
        const sent = list(4, (i) => sender.encrypt(seeded(i, 9)));
        let next = 0;
        for (const [i, spoiled] of order) {
          const message = spoiled === null ? sent[i] : flipped(sent[i], spoiled % 25);
          if (i === next && spoiled === null)
            expect(receiver.decrypt(message)).toEqual(seeded(next++, 9));
          else expect(codeOf(() => receiver.decrypt(message))).toBe(FAILED);
        }
        expect(codeOf(() => sender.decrypt(sent[0]))).toBe(FAILED);
      };
      fc.assert(fc.property(deliveries(4), check), { seed: 15, numRuns: 20 });
      const [sender, receiver] = finish('NN');
      expectCode(() => sender.encrypt(new Uint8Array(65520)), ARGUMENT, '65519');
      for (const length of [0, 15, 65536])
        expectCode(() => receiver.decrypt(new Uint8Array(length)), FAILED);
    });

    test('a datagram is taken once, within 1,024 of the highest', () => {
      const numbers = [
        0, 1, 2, 7, 8, 1022, 1023, 1024, 1025, 1026, 1032, 2047, 2048, 2049, 2050, 3072, 3073,
      ];
      const check = (order) => {
        const [sender, receiver] = finish('NN', 'datagrams');
        const sent = list(3074, () => sender.encrypt(hello));
        const taken = [];
        for (const [i, spoiled] of order) {
          const n = numbers[i];
          expect(Buffer.from(sent[n]).readBigUInt64LE()).toBe(BigInt(n));
          const fresh = spoiled === null && !taken.includes(n) && n >= Math.max(...taken) - 1024;
          const message = spoiled === null ? sent[n] : flipped(sent[n], spoiled % 29);
          expect(codeOf(() => receiver.decrypt(message))).toBe(fresh ? undefined : FAILED);
          if (fresh) taken.push(n);
        }
      };
      const mostlyRising = deliveries(numbers.length).map((order) =>
        order.map(([i, spoiled], at) => [Math.min(i, 3 + (at >> 3)), spoiled]),
      );
      fc.assert(fc.property(fc.oneof(mostlyRising, deliveries(numbers.length)), check), {
        seed: 15,
        numRuns: 30,
      });
    });
  },
);
