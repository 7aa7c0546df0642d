/** The arguments of each function that takes a secret, for any set of secrets. */
import { ecdh } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { mlkem768Curve9767 } from 'curve9767/hybrid';
import { noise } from 'curve9767/noise';
import { expect } from 'vitest';
import { Aligned } from '../../../native/firmware/emulated/arguments.ts';
import { encryptWithSodium } from '../../support/xchacha.ts';
import {
  bytes,
  createCapacity,
  cString,
  DATAGRAMS,
  KEY,
  NEUTRAL,
  NOISE,
  noiseOptions,
  noiseSide,
  PAYLOADS,
  preparedKey,
  SHA3_256,
  sealed,
  sealOptions,
  shake,
} from './c-api.ts';
import {
  generateHybridKey,
  HYBRID_KEY_BYTES,
  HYBRID_OVERHEAD,
  prepareHybridKey,
} from './hybrid-suite.ts';

const ORDER_MINUS_1 = '705e2765a6f131fb9be47b41757e52332d7434d60e2e8b9f53df7b2e004b200e';
const out = (size) => Buffer.alloc(size);

const SERVER = ecdh.keygen(shake('server')).publicKey;
const HYBRID_SERVER = mlkem768Curve9767.keygen(shake('server')).publicKey;
const withPsk = ({ k, seed }, aad) => sealOptions({ info: seed, aad, psk: k, pskId: seed });

/** The protocols stop early at a bad key, so these are all good. Only a tag may be wrong. */
async function sealingSecrets(call, seed, prepared, forged) {
  const [own, sender, recipient, enc] = [out(KEY), out(92), out(92), out(32)];
  const { publicKey } = ecdh.keygen(shake(seed));
  await call('curve9767_ecdh_keygen', own, shake(seed), 32);
  const theirs = hpke(ecdh).createSender(publicKey);
  const [box, message] = [
    hpke(ecdh).seal(shake(seed, 99), publicKey),
    theirs.seal(shake(seed, 99)),
  ];
  const aeadMessage = encryptWithSodium(shake(seed, 99), own.subarray(0, 32), shake(seed, 24));
  if (forged) for (const sealed of [box, message, aeadMessage]) sealed[sealed.length - 1] ^= 1;
  await call('curve9767_sender_init_prepared', sender, enc, prepared, null, shake(seed));
  await call('curve9767_recipient_init', recipient, theirs.enc, own, null);
  return { own, box, message, aeadMessage, sender, recipient, enc: theirs.enc };
}

/** A forged message has a changed ML-KEM ciphertext, and so takes the implicit rejection. */
async function createHybridSecrets(call, seed, hybridPrepared, isForged) {
  const hybridKey = await generateHybridKey(call, shake(seed));
  const { publicKey } = mlkem768Curve9767.keygen(shake(seed));
  const hybridSealed = hpke(mlkem768Curve9767).seal(shake(seed, 99), publicKey);
  if (isForged) hybridSealed[0] ^= 1;
  return { hybridKey, hybridPrepared, hybridSealed };
}

/** The initiator of IKpsk2 before each of its calls, and the responder before its first. */
async function sessionSecrets(call, seed, key, prepared) {
  const [psk, trusted] = [shake(seed, 33).subarray(1), key.subarray(64, 96)];
  const client = noiseSide(call, { key, prepared, psk, flags: PAYLOADS });
  const serverKey = out(KEY);
  await call('curve9767_ecdh_keygen', serverKey, shake('server'), 32);
  const responder = noiseSide(call, { key: serverKey, trusted, psk, flags: PAYLOADS });
  const { secretKey } = ecdh.keygen(shake('server'));
  const server = noise(ecdh).responder('IKpsk2', {
    secretKey,
    psk,
    trusts: () => true,
    handshakePayloads: true,
  });
  await client.start('initiator', 'IKpsk2');
  await responder.start('responder', 'IKpsk2');
  const started = client.block.slice();
  const first = await client.write(psk, seed);
  const written = client.block.slice();
  server.read(first);
  const second = server.write(seed);
  await client.read(second);
  const third = server.transport().encrypt(seed);
  // The flag changes no handshake message, so it is set in a copy of the finished session.
  const flagged = noiseSide(call, { key, prepared, psk, flags: PAYLOADS | DATAGRAMS });
  await flagged.start('initiator', 'IKpsk2');
  const datagrams = client.block.slice();
  const flagsIndex = flagged.block.findIndex((byte, i) => byte !== started[i]);
  datagrams[flagsIndex] = flagged.block[flagsIndex];
  const datagram = Buffer.concat([out(8), third]);
  const decrypted = out(32);
  await call(
    'curve9767_noise_decrypt',
    datagrams.slice(),
    decrypted,
    createCapacity(32),
    datagram,
    56,
  );
  expect(decrypted).toEqual(Buffer.from(seed));
  return {
    session: {
      started,
      written,
      done: client.block,
      waiting: responder.block,
      first,
      second,
      third,
      datagrams,
      datagram,
    },
  };
}

/**
 * Sets of secrets: two ordinary ones, and two at the edges. The third has a seed of zeros and damaged
 * keys, and the last an invalid peer.
 */
export async function secretsFor(call, withSessions = true) {
  const scalars = [
    shake('k').fill(7, 31),
    out(32).fill(1, 0, 1),
    shake('l').fill(1, 31),
    bytes(ORDER_MINUS_1),
  ];
  const sets = [];
  const prepared = await preparedKey(call, SERVER);
  const hybridPrepared = withSessions && (await prepareHybridKey(call, HYBRID_SERVER));
  for (const [i, seed] of [shake('seed'), shake('other'), out(32), out(32).fill(0xff)].entries()) {
    const [k, point, stored] = [scalars[i], out(64), out(KEY)];
    const peer = i === 3 ? bytes(NEUTRAL) : ecdh.keygen(shake(seed)).publicKey;
    await call('curve9767_point_decode', point, peer);
    await call('curve9767_ecdh_keygen', stored, seed, 32);
    // derive_key orders the two public keys, so all keep the same order.
    const plain = Buffer.concat([k, seed, out(32).fill(1, 1)]);
    const [key, signer] = ['ecdh', 'signing'].map((kind) => sealed(plain, kind, i === 2 ? 0 : 1));
    const hasher = Buffer.concat([shake(seed, 200), out(8)]);
    const rng = out(40);
    await call('curve9767_rng_init', rng, k, 1, null, 0);
    const sealing = await sealingSecrets(call, seed, prepared, i === 3);
    const sessions = withSessions && (await sessionSecrets(call, seed, sealing.own, prepared));
    sets.push({
      seed,
      k,
      key,
      signer,
      stored,
      peer,
      point,
      hasher,
      rng,
      prepared,
      ...sealing,
      ...sessions,
      ...(withSessions && (await createHybridSecrets(call, seed, hybridPrepared, i === 3))),
    });
  }
  return sets;
}

/** Expects calls that end with the same status to leave the same stack and registers. */
export function expectNoResidue([first, ...others], name) {
  const alike = others.filter(({ result }) => result === first.result);
  expect(alike.length, name).toBeGreaterThan(0);
  for (const { residue, registers } of alike) {
    const deepest = residue.findIndex((byte, at) => byte !== first.residue[at]);
    expect(deepest < 0 ? 0 : residue.length - deepest, `depth of what ${name} left`).toBe(0);
    expect(registers, name).toEqual(first.registers);
  }
}

/** Returns the arguments that `getArguments` makes of a buffer of `size` bytes that starts as `input`. */
const runInPlace = (input, size, getArguments) =>
  getArguments(Buffer.concat([input], Math.max(size, input.length)));

export const MULTIPLYING_THE_BASE = {
  ecdh_keygen: (s) => [out(KEY), s.seed, 32],
  signing_keygen: (s) => [out(KEY), s.seed, 32],
  signing_keygen_randomised: (s) => [out(KEY), s.seed, 32, s.seed],
  signing_keygen_many: (s) => [out(2 * KEY), s.seed, 16, 2],
  sign_digest: (s) => [out(64), s.signer, SHA3_256, s.seed, 32, null, 0],
  sign: (s) => [out(64), s.signer, s.seed, 32, s.seed, 32],
  sign_digest_many: (s) => [out(128), s.signer, 1, SHA3_256, s.key, 32, null, 0, 2],
  'sign_digest_many in place': (s) =>
    runInPlace(s.signer, 128, (b) => [b, b, 1, SHA3_256, s.key, 32, null, 0, 2]),
  'ecdh_keygen in place': (s) => runInPlace(s.seed, KEY, (b) => [b, b, 32]),
  ecdh_migrate: (s) => [out(KEY), s.stored],
  signing_migrate: (s) => [out(KEY), s.stored],
  ecdh_prepared: (s) => [out(32), 32, s.key, s.prepared],
  derive_key_prepared: (s) => [out(32), 32, s.key, s.prepared, s.seed, 32],
  seal_prepared: (s) => [out(144), s.key, 96, s.prepared, withPsk(s, s.seed), s.k],
  base_multiply: (s) => [out(64), s.k],
  base_multiply_randomised: (s) => [out(64), s.k, s.seed],
};
export const OTHERS = {
  ecdh_load: (s) => [out(KEY), s.seed, 32],
  ecdh: (s) => [out(32), 32, s.key, s.peer],
  ecdh_implicit: (s) => [out(32), 32, s.key, s.peer],
  ecdh_randomised: (s) => [out(32), 32, s.key, s.peer, s.seed],
  derive_key: (s) => [out(32), 32, s.key, s.peer, s.seed, 32],
  derive_key_randomised: (s) => [out(32), 32, s.key, s.peer, s.seed, 32, s.seed],
  point_multiply: (s) => [out(64), s.point, s.k],
  point_multiply_randomised: (s) => [out(64), s.point, s.k, s.seed],
  point_decode: (s) => [out(64), s.peer],
  point_encode: (s) => [out(32), s.point],
  point_add: (s) => [out(64), s.point, s.point],
  point_subtract: (s) => [out(64), s.point, s.point],
  scalar_add: (s) => [out(32), s.k, s.k],
  scalar_subtract: (s) => [out(32), s.k, s.seed[0] === 0xff ? s.seed : s.stored],
  scalar_multiply: (s) => [out(32), s.k, s.k],
  scalar_invert: (s) => [out(32), s.k],
  scalar_reduce: (s) => [out(32), s.key, 96],
  hash_to_curve: (s) => [out(64), s.key, 96, s.seed, 32],
  hash_to_curve_raw: (s) => [out(64), s.seed, 32],
  hash_to_scalar: (s) => [out(32), s.key, 96, s.seed, 32],
  sha3_256: (s) => [out(32), s.hasher, 208],
  hasher_update: (s) => [Buffer.from(s.hasher), s.hasher, 208],
  hasher_shake256: (s) => [Buffer.from(s.hasher), out(200), 200],
  seal: (s) => [out(80), s.seed, 32, SERVER, null, s.k],
  'seal in place': (s) => runInPlace(s.seed, 80, (b) => [b, b, 32, SERVER, null, s.k]),
  'derive_key in place': (s) => runInPlace(s.key, 32, (b) => [b, 32, b, s.peer, s.seed, 32]),
  'sender_export in place': (s) => runInPlace(s.seed, 70, (b) => [s.sender, b, 70, b, 32]),
  'noise_write in place': (s) =>
    runInPlace(s.seed, 128, (b) => [s.session.started.slice(), b, createCapacity(128), b, 32, s.k]),
  'noise_read in place': (s) =>
    runInPlace(s.session.second, 80, (b) => [
      s.session.written.slice(),
      b,
      createCapacity(80),
      b,
      80,
    ]),
  open: (s) => [out(99), s.box, 147, s.own, null],
  sender_init: (s) => [out(92), out(32), SERVER, withPsk(s), s.k],
  sender_init_prepared: (s) => [out(92), out(32), s.prepared, null, s.k],
  recipient_init: (s) => [out(92), s.enc, s.own, withPsk(s)],
  sender_seal: (s) => [Buffer.from(s.sender), out(224), s.hasher, 208, s.seed, 31],
  recipient_open: (s) => [Buffer.from(s.recipient), out(99), s.message, 115, null, 0],
  sender_export: (s) => [s.sender, out(70), 70, s.seed, 32],
  recipient_export: (s) => [s.recipient, out(70), 70, s.seed, 32],
  sha256: (s) => [out(32), s.hasher, 208],
  sha256_update: (s) => [out(104), s.hasher, 208],
  sha256_final: (s) => [Buffer.concat([s.key.subarray(0, 96), Buffer.of(99), out(7)]), out(32)],
  hmac: (s) => [out(32), s.seed, 32, s.hasher, 208],
  'hmac with a long key': (s) => [out(32), s.hasher, 208, s.seed, 32],
  hkdf: (s) => [out(70), 70, s.seed, 32, s.k, 32, s.hasher, 208],
  'hkdf in place': (s) => runInPlace(s.seed, 70, (b) => [b, 70, s.k, 32, null, 0, b, 32]),
  aead_encrypt: (s) => [out(248), s.hasher, 208, s.own, s.seed, 31, s.hasher],
  'aead_encrypt in place': (s) =>
    runInPlace(s.seed, 72, (b) => [b, b, 32, s.own, null, 0, s.hasher]),
  aead_decrypt: (s) => [out(99), s.aeadMessage, 139, s.own, null, 0],
  noise_initiator: (s) => [
    new Aligned(NOISE),
    cString('KKpsk0'),
    noiseOptions({ key: s.own, peer: SERVER, psk: s.k, prologue: s.seed }),
  ],
  noise_responder: (s) => [new Aligned(NOISE), cString('NNpsk2'), noiseOptions({ psk: s.k })],
  noise_write: (s) => [s.session.started.slice(), out(128), createCapacity(128), s.seed, 32, s.k],
  noise_read: (s) => [s.session.written.slice(), out(32), createCapacity(32), s.session.second, 80],
  'noise_read of a key': (s) => [
    s.session.waiting.slice(),
    out(32),
    createCapacity(32),
    s.session.first,
    128,
  ],
  noise_encrypt: (s) => [s.session.done.slice(), out(48), createCapacity(48), s.seed, 32],
  noise_decrypt: (s) => [s.session.done.slice(), out(32), createCapacity(32), s.session.third, 48],
  'noise_decrypt of a datagram': (s) => [
    s.session.datagrams.slice(),
    out(32),
    createCapacity(32),
    s.session.datagram,
    56,
  ],
  noise_hash: (s) => [s.session.done, out(32)],
  noise_peer: (s) => [s.session.done, out(32)],
  rng_init: (s) => [out(40), s.k, 7, s.hasher, 208],
  rng_add_entropy: (s) => [Buffer.from(s.rng), s.seed, 32],
  rng_generate: (s) => [Buffer.from(s.rng), out(70), 70],
  hybrid_keygen: (s) => [new Aligned(HYBRID_KEY_BYTES), shake(s.seed)],
  hybrid_seal: (s) => [
    out(96 + HYBRID_OVERHEAD),
    s.key,
    96,
    HYBRID_SERVER,
    withPsk(s, s.seed),
    s.k,
  ],
  hybrid_seal_prepared: (s) => [
    out(96 + HYBRID_OVERHEAD),
    s.key,
    96,
    s.hybridPrepared,
    withPsk(s, s.seed),
    s.k,
  ],
  hybrid_open: (s) => [out(99), s.hybridSealed, 99 + HYBRID_OVERHEAD, s.hybridKey, null],
  noise_trusts_only: (s) => [s.seed, SERVER],
  compare: (s) => [s.seed, out(32), 32],
};

/** The function of one of those rows. Anything after a space only tells two rows apart. */
export const functionOf = (row) => `curve9767_${row.split(' ')[0]}`;

const VOID = /^(scalar_reduce|hash_to_curve_raw|sha3|sha256|hasher)/;
/** These call the others, and so go deeper. */
export const PROTOCOLS = /^(curve9767_)?(seal|open|sender|recipient|noise|hybrid)/;

/** The rows whose output overlaps a secret key, which the call copies to the stack. */
const KEY_COPYING_ROWS = ['sign_digest_many in place', 'derive_key in place'];

/** What docs/embedded.md adds to the stack of a seal, for each hybrid call. */
const HYBRID_STACK_BYTES = {
  hybrid_keygen: 3700,
  hybrid_seal: 9900,
  hybrid_seal_prepared: 3700,
  hybrid_open: 3700,
};

/** The same check through a driver, in the most stack that a function may take. */
export async function expectDriverLeavesNothing(
  driver,
  most,
  forProtocols = most,
  keyCopyBytes = 0,
) {
  const secrets = await secretsFor(driver.call);
  for (const [name, args] of Object.entries({ ...MULTIPLYING_THE_BASE, ...OTHERS })) {
    const outcomes = [];
    const copyBytes = KEY_COPYING_ROWS.includes(name) ? keyCopyBytes : 0;
    const hybridBytes = forProtocols > most ? (HYBRID_STACK_BYTES[name] ?? 0) : 0;
    const watched = (PROTOCOLS.test(name) ? forProtocols : most) + copyBytes + hybridBytes;
    for (const s of secrets)
      outcomes.push(await driver.watch(watched, functionOf(name), ...args(s)));
    expect(outcomes[0].stack, name).toBeLessThan(watched);
    // A function that returns nothing leaves anything in the result's register.
    expectNoResidue(
      outcomes.map((o) => ({ ...o, result: VOID.test(name) ? 0 : o.result })),
      name,
    );
  }
}
