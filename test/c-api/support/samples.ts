/** Valid arguments for every function of curve9767.h that has a buffer, by parameter name. */
import { ecdh } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { mlkem768Curve9767 } from 'curve9767/hybrid';
import { noise } from 'curve9767/noise';
import { expect } from 'vitest';
import { callInArena, getBuffers, isState, layOutBuffers, roundUp, STATE_OFFSET } from './arena.ts';
import * as c from './c-api.ts';
import { shake } from './c-api.ts';
import { generateHybridKey, HYBRID_OVERHEAD, prepareHybridKey } from './hybrid-suite.ts';
import { buildImage, createPolicy, VERIFIER_BYTES } from './images.ts';
import { RNG_BYTES } from './rng-suite.ts';

const allocate = (length) => Buffer.alloc(length, 0xa5);
const addLength = (name, bytes) => ({ [name]: bytes, [`${name}_length`]: bytes.length });
const prefixKeys = (fields) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [`options.${name}`, value]));

/** What a session points to lies after it, at the same offsets in every call. */
const RETAINED_OFFSET = 2 * STATE_OFFSET + 512;

/**
 * Runs a call with its first parameter at STATE_OFFSET, and returns the buffers after it. `retained`
 * is the memory from RETAINED_OFFSET on, if a session points there.
 */
async function runStep(target, name, sample, retained) {
  const [state, ...others] = getBuffers(name, sample, (await target.getMemory()).pointerBytes);
  const buffers = [...(retained ? [{ name: 'retained', length: retained.length }] : []), ...others];
  const { offsets, end } = layOutBuffers(buffers, RETAINED_OFFSET);
  offsets[state.name] = STATE_OFFSET;
  const { status, after } = await callInArena(target, {
    name,
    sample: { ...sample, retained },
    buffers: [state, ...buffers],
    offsets,
    size: end,
  });
  expect(status, name).toBe(c.OK);
  const read = ({ name, length }) => [name, after.slice(offsets[name], offsets[name] + length)];
  return {
    ...Object.fromEntries([state, ...others].map(read)),
    retained: after.slice(RETAINED_OFFSET),
  };
}

async function makeHpkeSamples(target, { key, prepared, publicKey, message, random }) {
  const [info, aad, psk, pskId] = [shake('i', 7), shake('a', 19), shake('p', 33), shake('d', 2)];
  const forContexts = {
    options: {},
    ...prefixKeys({
      ...addLength('info', info),
      ...addLength('psk', psk),
      ...addLength('psk_id', pskId),
    }),
  };
  const options = { ...forContexts, ...prefixKeys(addLength('aad', aad)) };
  const theirs = hpke(ecdh).createSender(publicKey, { info, psk, pskId });
  const sealed = hpke(ecdh).seal(message, publicKey, { info, aad, psk, pskId });
  const text = { plaintext: message, length: message.length };
  const seal = { sealed: allocate(message.length + 48), ...text, ...options, random };
  const senderInit = { sender: allocate(92), enc: allocate(32), ...forContexts, random };
  const recipientInit = { recipient: allocate(92), enc: theirs.enc, key, ...forContexts };
  const { sender } = await runStep(target, 'sender_init', { ...senderInit, peer: publicKey });
  const { recipient } = await runStep(target, 'recipient_init', recipientInit);
  const exported = { secret: allocate(70), length: 70, ...addLength('context', message) };
  return {
    seal: { ...seal, peer: publicKey },
    seal_prepared: { ...seal, peer: prepared },
    open: { plaintext: allocate(message.length), ...addLength('sealed', sealed), key, ...options },
    sender_init: { ...senderInit, peer: publicKey },
    sender_init_prepared: { ...senderInit, peer: prepared },
    recipient_init: recipientInit,
    sender_seal: {
      sender,
      ciphertext: allocate(message.length + 16),
      ...text,
      ...addLength('aad', aad),
    },
    recipient_open: {
      recipient,
      plaintext: allocate(message.length),
      ...addLength('ciphertext', theirs.seal(message, { aad })),
      ...addLength('aad', aad),
    },
    sender_export: { sender, ...exported },
    recipient_export: { recipient, ...exported },
  };
}

async function makeHybridSamples({ call }, { message, random }) {
  const [seed, aad] = [shake('seed'), shake('a', 19)];
  const { publicKey } = mlkem768Curve9767.keygen(seed);
  const key = await generateHybridKey(call, seed);
  const prepared = await prepareHybridKey(call, publicKey);
  const options = { options: {}, ...prefixKeys(addLength('aad', aad)) };
  const sealed = allocate(message.length + HYBRID_OVERHEAD);
  const seal = { sealed, plaintext: message, length: message.length, ...options, random };
  const received = addLength('sealed', hpke(mlkem768Curve9767).seal(message, publicKey, { aad }));
  return {
    hybrid_keygen: { key: allocate(key.length), seed },
    hybrid_prepare: { prepared: allocate(prepared.length), public_key: publicKey },
    hybrid_seal: { ...seal, peer: publicKey },
    hybrid_seal_prepared: { ...seal, peer: prepared },
    hybrid_open: { plaintext: allocate(message.length), ...received, key, ...options },
  };
}

async function makeNoiseSamples(target, { key, prepared, publicKey, message, random }) {
  const payload = addLength('payload', message);
  const describeStart = (pattern, fields) => ({
    noise: allocate(c.NOISE),
    pattern: c.cString(pattern),
    options: {},
    ...prefixKeys(fields),
  });
  const describeOutput = (name, extra) => ({
    [name]: allocate(message.length + extra),
    length: message.length + extra,
  });
  const common = {
    key,
    flags: 0,
    psk: shake('psk'),
    ...addLength('prologue', shake('prologue', 9)),
  };
  const trust = { trusts: 'curve9767_noise_trusts_only', context: publicKey };
  const samples = {
    noise_initiator: describeStart('KKpsk2', { ...common, prepared_peer: prepared }),
    'noise_initiator with a bare peer': describeStart('NK', { peer: publicKey }),
    noise_responder: describeStart('IKpsk2', { ...common, ...trust }),
  };
  const { secretKey } = ecdh.keygen(shake('peer'));
  const handshakePayloads = true;

  // NX's first payload has no encryption, and its second follows a static key.
  for (const [transport, flags] of [
    ['transport', c.PAYLOADS],
    ['datagrams', c.PAYLOADS | c.DATAGRAMS],
  ]) {
    const other = noise(ecdh).responder('NX', { secretKey, handshakePayloads });
    const context = ecdh.keygen(shake('peer')).publicKey;
    const start = describeStart('NX', { ...trust, context, flags });
    const { noise: started, retained } = await runStep(target, 'noise_initiator', start);
    const write = { noise: started, ...describeOutput('message', 32), ...payload, random };
    const written = await runStep(target, 'noise_write', write, retained);
    other.read(written.message);
    const reply = addLength('message', other.write(message));
    const read = { noise: written.noise, ...describeOutput('payload', 0), ...reply };
    const { noise: done } = await runStep(target, 'noise_read', read, retained);
    const received = addLength('message', other[transport]().encrypt(message));
    Object.assign(samples, {
      'noise_write in the clear': write,
      noise_read: { ...read, retained },
      [`noise_encrypt of ${transport}`]: {
        noise: done,
        ...describeOutput('message', transport === 'datagrams' ? 24 : 16),
        ...addLength('plaintext', message),
      },
      [`noise_decrypt of ${transport}`]: {
        noise: done,
        ...describeOutput('plaintext', 0),
        ...received,
      },
      noise_done: { noise: done },
      noise_peer: { noise: done, public_key: allocate(32) },
      noise_hash: { noise: done, hash: allocate(32) },
    });
  }

  const { noise: waiting } = await runStep(
    target,
    'noise_responder',
    describeStart('NN', { flags: c.PAYLOADS }),
  );
  const first = addLength(
    'message',
    noise(ecdh).initiator('NN', { handshakePayloads }).write(message),
  );
  const read = { noise: waiting, ...describeOutput('payload', 0), ...first };
  const { noise: replying } = await runStep(target, 'noise_read', read);
  return {
    ...samples,
    'noise_read in the clear': read,
    noise_write: { noise: replying, ...describeOutput('message', 48), ...payload, random },
    noise_trusts_only: { key: publicKey, public_key: publicKey },
  };
}

async function makeDeviceSamples(target, { message, random }) {
  const slot = buildImage({ headerLength: 128, payload: message });
  const [publicKeys, keyCount, product] = createPolicy();
  const policy = {
    policy: {},
    ...{ 'policy.public_keys': publicKeys, 'policy.key_count': keyCount },
    ...{ 'policy.product': product, 'policy.min_version': 1 },
  };
  const result = allocate(4 * (await target.getMemory()).pointerBytes);
  const verifierInit = { verifier: allocate(VERIFIER_BYTES), slot_length: slot.length };
  const { verifier } = await runStep(target, 'image_verifier_init', verifierInit);
  const update = { verifier, chunk: slot, length: slot.length };
  const updated = await runStep(target, 'image_verifier_update', update);
  const entropy = addLength('entropy', message);
  const rngInit = { rng: allocate(RNG_BYTES), secret: random, boot_count: 1, ...entropy };
  const { rng } = await runStep(target, 'rng_init', rngInit);
  return {
    status_to_string: { status: 0 },
    verify_image: { image: result, ...addLength('slot', slot), ...policy },
    image_verifier_init: verifierInit,
    image_verifier_update: update,
    image_verifier_final: { info: result, verifier: updated.verifier, ...policy },
    rng_init: rngInit,
    rng_add_entropy: { rng, entropy: message, length: message.length },
    rng_generate: { rng, output: allocate(70), length: 70 },
  };
}

async function makeBatchSamples({ get }, { key, signer, message }, count) {
  const seeds = shake('seeds', 20 * count);
  const keys = await get(c.KEY * count, 'ecdh_keygen_many', seeds, 20, count);
  const signers = await get(c.KEY * count, 'signing_keygen_many', seeds, 20, count);
  const publicKeys = Buffer.concat(
    Array.from({ length: count }, (_, index) => c.publicKeyOf(keys.subarray(c.KEY * index))),
  );
  const digests = { hash: c.SHA3_256, digests: shake('digests', 32 * count), digest_length: 32 };
  const signed = [count, c.SHA3_256, digests.digests, 32, null, 0, count];
  const signatures = await get(64 * count, 'sign_digest_many', signers, ...signed);
  const keygen = { keys: allocate(c.KEY * count), seeds, seed_length: 20, count };
  const exchange = { valid: allocate(count), peers: publicKeys, count };
  const sign = {
    signatures: allocate(64 * count),
    ...digests,
    ...addLength('extra', message),
    count,
  };
  return {
    ecdh_keygen_many: keygen,
    signing_keygen_many: { ...keygen, seeds: shake('seeds', 70 * count), seed_length: 70 },
    'ecdh_keygen_many of long seeds': {
      ...{ ...keygen, keys: allocate(c.KEY * 2), count: 2 },
      ...{ seeds: shake('seeds', 260), seed_length: 130 },
    },
    ecdh_many: { secrets: allocate(16 * count), length: 16, keys, key_count: count, ...exchange },
    derive_key_many: {
      ...{ derived: allocate(40 * count), length: 40, keys: key, key_count: 1 },
      ...{ ...exchange, ...addLength('info', message) },
    },
    sign_digest_many: { ...sign, keys: signers, key_count: count },
    'sign_digest_many with one key': { ...sign, keys: signer, key_count: 1 },
    verify_digest_many: {
      ...{ valid: allocate(count), signatures, public_keys: publicKeys },
      ...{ ...digests, count },
    },
  };
}

async function makeGroupSamples({ get, output }, { publicKey, message, random }) {
  const p = await get(64, 'point_decode', publicKey);
  const [a, b] = [
    await output(32, 'scalar_reduce', message, 40),
    await output(32, 'scalar_reduce', random, 32),
  ];
  const q = await get(64, 'base_multiply', a);
  const [point, scalar] = [{ r: allocate(64) }, { r: allocate(32) }];
  const hashed = { message, length: message.length };
  const tagged = { ...hashed, ...addLength('tag', shake('tag', 9)) };
  return {
    point_decode: { ...point, bytes: publicKey },
    point_encode: { bytes: allocate(32), p },
    point_add: { ...point, p, q },
    point_subtract: { ...point, p, q },
    point_multiply: { ...point, p, k: a },
    base_multiply: { ...point, k: a },
    scalar_reduce: { ...scalar, bytes: message, length: message.length },
    scalar_add: { ...scalar, a, b },
    scalar_subtract: { ...scalar, a, b },
    scalar_multiply: { ...scalar, a, b },
    scalar_invert: { ...scalar, a },
    hash_to_curve: { ...point, ...tagged },
    hash_to_scalar: { ...scalar, ...tagged },
    hash_to_curve_raw: { ...point, ...hashed },
  };
}

async function makeHashSamples({ status, output }, { message }) {
  const input = { bytes: shake('input', 150), length: 150 };
  const digest = allocate(32);
  const [sha256, sha3] = [await output(104, 'sha256_init'), await output(208, 'hasher_init')];
  await status('sha256_update', sha256, ...c.sized(message));
  await status('hasher_update', sha3, ...c.sized(message));
  return {
    sha256_init: { hasher: sha256 },
    sha256_update: { hasher: sha256, ...input },
    sha256_final: { hasher: sha256, digest },
    sha256: { digest, ...input },
    hasher_init: { hasher: sha3 },
    hasher_update: { hasher: sha3, ...input },
    hasher_sha3_256: { hasher: sha3, digest },
    hasher_shake256: { hasher: sha3, output: allocate(150), length: 150 },
    sha3_256: { digest, ...input },
    hmac: { mac: digest, ...addLength('key', message), ...addLength('message', input.bytes) },
    hkdf: {
      ...{ derived: allocate(70), length: 70, ...addLength('input_key', message) },
      ...{ ...addLength('salt', shake('salt', 13)), ...addLength('info', shake('info', 40)) },
    },
  };
}

async function makeAeadSamples({ get }, { message, random }) {
  const common = { key: shake('key'), ...addLength('aad', shake('aad', 19)) };
  const nonce = random.subarray(0, 24);
  const length = message.length + 40;
  const ciphertext = await get(
    length,
    'aead_encrypt',
    ...c.sized(message),
    common.key,
    common.aad,
    19,
    nonce,
  );
  return {
    aead_encrypt: {
      ciphertext: allocate(length),
      plaintext: message,
      length: message.length,
      ...common,
      random: nonce,
    },
    aead_decrypt: {
      plaintext: allocate(message.length),
      ...addLength('ciphertext', ciphertext),
      ...common,
    },
  };
}

/** Anything after a space in a sample's name tells it from the function's other samples. */
export async function makeSamples(target, batchCount) {
  const forms = c.shortForms(target.call);
  const [seed, random, message] = [shake('seed'), shake('random'), shake('message', 70)];
  const key = await forms.get(c.KEY, 'ecdh_keygen', seed, 32);
  const signer = await forms.get(c.KEY, 'signing_keygen', seed, 32);
  const publicKey = c.publicKeyOf(key);
  const prepared = await c.preparedKey(target.call, publicKey);
  const values = { key, signer, prepared, publicKey, message, random };

  const keygen = { key: allocate(c.KEY), ...addLength('seed', seed) };
  const migrate = { key: allocate(c.KEY), stored: key.subarray(0, 96) };
  const exchange = { secret: allocate(40), length: 40, key, peer: publicKey };
  const derive = { ...exchange, derived: allocate(40), ...addLength('info', message) };
  const text = addLength('message', message);
  const digest = {
    hash: c.SHA3_256,
    ...addLength('digest', await forms.output(32, 'sha3_256', ...c.sized(message))),
  };
  const signature = await forms.get(64, 'sign', signer, ...c.sized(message), null, 0);
  const sign = { signature: allocate(64), key: signer, ...addLength('extra', random) };
  const samples = {
    wipe: { memory: allocate(5), length: 5 },
    compare: { a: seed, b: seed, length: 32 },
    ecdh_keygen: keygen,
    signing_keygen: keygen,
    ecdh_load: keygen,
    ecdh_migrate: migrate,
    signing_migrate: migrate,
    check_public_key: { public_key: publicKey },
    derive_key: derive,
    ecdh: exchange,
    ecdh_implicit: exchange,
    ecdh_prepare: { prepared: allocate(prepared.length), peer: publicKey },
    ecdh_prepared: { ...exchange, peer: prepared },
    derive_key_prepared: { ...derive, peer: prepared },
    sign_digest: { ...sign, ...digest },
    'sign_digest without extra': { signature: allocate(64), key: signer, ...digest },
    sign: { ...sign, ...text },
    verify_digest: { signature, public_key: publicKey, ...digest },
    verify: { signature, public_key: publicKey, ...text },
    ...(await makeHpkeSamples(target, values)),
    ...(await makeHybridSamples(target, values)),
    ...(await makeNoiseSamples(target, values)),
    ...(await makeDeviceSamples(target, values)),
    ...(await makeBatchSamples(forms, values, batchCount)),
    ...(await makeGroupSamples(forms, values)),
    ...(await makeHashSamples(forms, values)),
    ...(await makeAeadSamples(forms, values)),
  };
  for (const name of [
    ...['ecdh_keygen', 'signing_keygen', 'derive_key', 'ecdh', 'ecdh_implicit'],
    ...['point_multiply', 'base_multiply'],
  ]) {
    samples[`${name}_randomised`] = { ...samples[name], random };
  }
  return samples;
}

/**
 * Returns a description for `callInArena` in which no buffers overlap, and `anchor` has `margin` free
 * bytes on each side. A state lies at STATE_OFFSET, unless it is an anchor with a larger margin.
 */
export function describeCall(name, sample, buffers, anchor?, margin = 0) {
  const state = buffers.find(isState);
  const isPinned = state && (state !== anchor || margin <= STATE_OFFSET / 2);
  const others = buffers.filter((buffer) => buffer !== anchor && buffer !== state);
  if (sample.retained) others.unshift({ name: 'retained', length: sample.retained.length });
  const { offsets, end } = layOutBuffers(others, RETAINED_OFFSET);
  if (anchor) offsets[anchor.name] = roundUp(end + margin);
  if (isPinned) offsets[state.name] = STATE_OFFSET;
  const size = anchor ? roundUp(end + margin) + anchor.length + margin : end;
  return { name, sample, buffers: [...new Set([...buffers, ...others])], offsets, size };
}
