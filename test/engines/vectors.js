/** Runs test/vectors on the built entries. It needs only the language and `crypto`, so any engine will do. */
import main from '../vectors/curve9767.json';
import prime from '../vectors/prime-curves.json';
import protocols from '../vectors/protocols.json';

const bytes = (digits) => Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const hex = (data) => Array.from(data, (byte) => byte.toString(16).padStart(2, '0')).join('');
const isZero = (digits) => !/[^0]/.test(digits);
const isBlank = (digits) => /^(0+|f+)$/.test(digits);
const ascii = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

/** A batch of this size fills the lanes, and leaves one item for the single kernel. */
const BATCH = 5;
const batchOf = (item) => Array(BATCH).fill(item);

function codeOf(call) {
  try {
    return call();
  } catch (error) {
    return error.code;
  }
}

/** `keygen` rejects a seed of all zeros or all 0xff, so those keys are imported from text. */
function keyOf({ shake256 }, maker, kind, seed) {
  if (!isBlank(seed)) return maker.keygen(bytes(seed));
  const prefix = `curve9767-${kind}-secret1-`;
  const checksum = shake256(Uint8Array.of(...ascii(prefix), ...bytes(seed)), 4);
  return maker.importKey(prefix + seed + hex(checksum));
}

function keysAndSecrets(api, check) {
  const { ecdh, schnorr, Point, Scalar } = api;
  for (const { seed, scalar, publicKey } of main.keygen) {
    check('ecdh.keygen', keyOf(api, ecdh, 'ecdh', seed).publicKey, publicKey);
    check('schnorr.keygen', keyOf(api, schnorr, 'schnorr', seed).publicKey, publicKey);
    check('BASE.multiply', Point.BASE.multiply(Scalar.fromBytes(bytes(scalar))).toHex(), publicKey);
    if (isBlank(seed)) continue;
    for (const pair of ecdh.keygenMany(batchOf(bytes(seed))))
      check('keygenMany', pair.publicKey, publicKey);
  }
  for (const { seed, peer, length, secret, valid } of main.ecdh) {
    const { secretKey } = ecdh.keygen(bytes(seed));
    const strict = codeOf(() => ecdh.getSharedSecret(secretKey, bytes(peer), { length }));
    check('getSharedSecret', strict, valid ? secret : 'ERR_INVALID_POINT');
    const options = { length, implicitRejection: true };
    for (const each of ecdh.getSharedSecrets(secretKey, batchOf(bytes(peer)), options))
      check('getSharedSecrets', each, secret);
  }
}

function signatures({ schnorr }, check) {
  const claim = (v) => ({
    signature: bytes(v.signature),
    message: bytes(v.message),
    publicKey: bytes(v.publicKey),
  });
  for (const v of main.sign) {
    const { secretKey, publicKey } = schnorr.keygen(bytes(v.seed));
    const [digest, options] = [bytes(v.digest), { hash: v.hash }];
    check('signDigest', schnorr.signDigest(digest, secretKey, options), v.signature);
    for (const key of [publicKey, schnorr.prepare(publicKey)])
      check('verifyDigest', schnorr.verifyDigest(bytes(v.signature), digest, key, options), true);
    if (v.hash !== 'sha3-256') continue;
    for (const each of schnorr.signMany(batchOf(bytes(v.message)), secretKey))
      check('signMany', each, v.signature);
    for (const each of schnorr.verifyMany(batchOf(claim(v)))) check('verifyMany', each, true);
  }
  const bad = main.badSignatures.map(claim);
  for (const { signature, message, publicKey } of bad)
    check('verify', schnorr.verify(signature, message, publicKey), false);
  for (const each of schnorr.verifyMany(bad)) check('verifyMany', each, false);
}

function group({ Point, Scalar, hashToCurve, hashToCurveRaw, hashToScalar }, check) {
  const point = (digits) => Point.fromHex(digits, { allowZero: true });
  for (const v of main.invalidPoints) {
    const code = codeOf(() => Point.fromHex(v.bytes));
    check('fromHex', code, 'ERR_INVALID_POINT');
  }
  for (const { a, b, sum } of main.add) check('add', point(a).add(point(b)).toHex(), sum);
  const points = main.multiply.map((v) => point(v.point));
  const scalars = main.multiply.map((v) => Scalar.fromBytes(bytes(v.scalar)));
  const together = Point.multiplyMany(points, scalars);
  main.multiply.forEach(({ product }, i) => {
    check('multiplyMany', together[i].toHex(), product);
    check('multiply', points[i].multiply(scalars[i]).toHex(), product);
    check('msmVartime', Point.msmVartime([points[i]], [scalars[i]]).toHex(), product);
  });
  const total = main.multiply.map((v) => point(v.product)).reduce((sum, p) => sum.add(p));
  for (const sum of ['msm', 'msmVartime'])
    check(sum, Point[sum](points, scalars).toHex(), total.toHex());
  for (const v of main.hashToCurveRaw)
    check('hashToCurveRaw', hashToCurveRaw(bytes(v.input)).toHex(), v.point);
  for (const { message, DST, point } of main.hashToCurve)
    check('hashToCurve', hashToCurve(bytes(message), { DST }).toHex(), point);
  for (const { message, DST, scalar } of main.hashToScalar)
    check('hashToScalar', hashToScalar(bytes(message), { DST }).toBytes(), scalar);
}

/** Runs `make` with a generator that gives this secret. */
function withSecret(digits, make) {
  crypto.getRandomValues = (array) => {
    array.set(bytes(digits));
    return array;
  };
  try {
    return make();
  } finally {
    delete crypto.getRandomValues;
  }
}

function sealingAndSessions({ index: { ecdh }, hpke, noise, sha256 }, check) {
  const box = hpke.hpke(ecdh);
  for (const v of protocols.hpke) {
    const [{ pt, aad, ct }] = v.encryptions;
    const psk = v.mode ? { psk: bytes(v.psk), pskId: bytes(v.psk_id) } : {};
    const options = { info: bytes(v.info), aad: bytes(aad), ...psk };
    const peer = ecdh.prepare(bytes(v.pkRm));
    check(
      'seal',
      withSecret(v.skEm, () => box.seal(bytes(pt), peer, options)),
      v.enc + ct,
    );
    const { secretKey } = box.deriveKeyPair(bytes(v.ikmR));
    for (const each of box.openMany(batchOf(bytes(v.enc + ct)), secretKey, options))
      check('openMany', each, pt);
  }
  const v = protocols.streams.find(({ length }) => length === 65535);
  const header = Uint8Array.of(...ascii('c9767box'), 1, 0x97, 0x67);
  const { publicKey } = ecdh.keygen(bytes(v.skRm));
  const sender = withSecret(v.skEm, () => box.createSender(publicKey, { info: header }));
  const hasher = sha256.sha256.create().update(header).update(sender.enc);
  check('a long text', hasher.update(sender.seal(new Uint8Array(v.length))).digest(), v.sha256);

  const [nk] = protocols.noise;
  const options = {
    prologue: bytes(nk.init_prologue),
    peerPublicKey: bytes(nk.init_remote_static),
  };
  const client = noise.noise(ecdh).initiator('NK', { ...options, handshakePayloads: true });
  const [first, second, third] = nk.messages;
  check(
    'write',
    withSecret(nk.init_ephemeral, () => client.write(bytes(first.payload))),
    first.ciphertext,
  );
  check('read', client.read(bytes(second.ciphertext)), second.payload);
  check('encrypt', client.transport().encrypt(bytes(third.payload)), third.ciphertext);
}

/** The expected values are from libsodium and OpenSSL. */
function checkSymmetric({ aead: { aead }, sha256: { hmac, hkdf } }, check) {
  const keyBytes = Uint8Array.from({ length: 32 }, (_, i) => i + 1);
  const nonce = Uint8Array.from({ length: 24 }, (_, i) => i + 101);
  const [key, plaintext, aad] = [aead.importKey(keyBytes), new Uint8Array(70_000), 'header'];
  const ciphertext = withSecret(hex(nonce), () => aead.encrypt(plaintext, key, { aad }));
  check(
    'aead.encrypt and hmac',
    hmac(keyBytes, ciphertext),
    '0ff18154168095ec91f444c9b0f9f33588c190965846d203625be1edb92d255b',
  );
  check('aead.decrypt', aead.decrypt(ciphertext, key, { aad }).some(Boolean), false);
  check(
    'hkdf',
    hkdf(keyBytes, { salt: nonce, info: aad, length: 40 }),
    'f69096ad8f47945fc3bc3b85aeca363ed20b8b0d02d9db4ceccd8ebf3eef67dbabf20de703cc1d77',
  );
}

/** The expected values are from libsodium's X-Wing. */
function checkHybrid({ hybrid: { mlkem768X25519: kem } }, check) {
  const { secretKey, publicKey } = kem.keygen(Uint8Array.from({ length: 32 }, (_, i) => i + 1));
  const random = hex(Uint8Array.from({ length: 64 }, (_, i) => i + 101));
  const { ciphertext, sharedSecret } = withSecret(random, () => kem.encapsulate(publicKey));
  const expected = 'ffefb10029227cf6ad8742fcbc38f956d969589d85374eb5f9ded679091981bc';
  check('encapsulate', sharedSecret, expected);
  check('decapsulate', kem.decapsulate(secretKey, ciphertext), expected);
  ciphertext[0] ^= 1;
  check(
    'the implicit rejection',
    kem.decapsulate(secretKey, ciphertext),
    'c6d5a816e5882bdb4529958cb7e7a1a06c974a24ef2b108a7fb0153f8b40a5e8',
  );
}

/** Gives each curve's back end. */
function primeCurves(
  { index, montgomery, nist, curve13318, hamburg, ed25519: { ed25519 } },
  check,
) {
  const backends = {};
  for (const [name, { base, cases }] of Object.entries(prime.montgomery)) {
    const curve = montgomery[name];
    for (const { scalar, u, out } of cases) {
      check(name, curve.scalarMult(bytes(scalar), bytes(u)), out);
      if (isZero(out)) continue;
      const { secretKey, publicKey } = keyOf(index, curve, name, scalar);
      if (u === base) check(`${name}.keygen`, publicKey, out);
      else if (name === 'x25519')
        check('x25519 in lanes', curve.getSharedSecrets(secretKey, batchOf(bytes(u)))[3], out);
    }
    backends[name] = curve.backend();
  }
  for (const [name, { cases }] of Object.entries({ ...prime.nist, curve13318: prime.curve13318 })) {
    const curve = nist[name] ?? curve13318;
    for (const { scalar, point, out } of cases)
      check(name, curve.scalarMult(bytes(scalar), bytes(point)), out);
    backends[name] = (curve.ecdh ?? curve).backend();
  }
  const { schnorr } = hamburg;
  for (const { scalar, in: point, out } of prime.hamburg.cases) {
    const k = bytes(BigInt(scalar).toString(16).padStart(64, '0')).reverse();
    check('hamburg', hamburg.scalarMult(k, bytes(point)), out);
    const { secretKey, publicKey } = keyOf(index, schnorr, 'hamburg.schnorr', hex(k));
    check('hamburg.verify', schnorr.verify(schnorr.sign(k, secretKey), k, publicKey), true);
  }
  // The second example of RFC 8032, and then enough signatures for each way to sum them.
  const pair = ed25519.keygen(
    bytes('4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb'),
  );
  check(
    'ed25519.sign',
    ed25519.sign(Uint8Array.of(0x72), pair.secretKey),
    '92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00',
  );
  const items = Array.from({ length: 270 }, (_, i) => {
    const message = new Uint8Array(3 * i);
    return { signature: ed25519.sign(message, pair.secretKey), message, publicKey: pair.publicKey };
  });
  items[9].message = items[8].message;
  for (const count of [2, 12, 270]) {
    check(
      'ed25519.verifyMany',
      ed25519.verifyMany(items.slice(0, count)).lastIndexOf(false),
      count > 9 ? 9 : -1,
    );
  }
  return { ...backends, hamburg: schnorr.backend(), ed25519: ed25519.backend() };
}

/** Reports how many results were compared, the names of wrong ones, and each curve's back end. */
export function runVectors(entries, withPrimeCurves) {
  const wrong = new Set();
  let compared = 0;
  function check(name, result, expected) {
    compared++;
    if ((result instanceof Uint8Array ? hex(result) : result) !== expected) wrong.add(name);
  }
  for (const part of [keysAndSecrets, signatures, group]) part(entries.index, check);
  sealingAndSessions(entries, check);
  checkSymmetric(entries, check);
  if (withPrimeCurves) checkHybrid(entries, check);
  const others = withPrimeCurves && primeCurves(entries, check);
  const backends = { curve9767: entries.index.backend(), ...others };
  return { compared, wrong: [...wrong], backends };
}
