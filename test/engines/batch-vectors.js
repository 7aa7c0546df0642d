/** Runs test/vectors in batches that fill the widest lanes, through batch calls and async calls. */
import main from '../vectors/curve9767.json';
import prime from '../vectors/prime-curves.json';
import protocols from '../vectors/protocols.json';

/** 16 lanes, and one item for the single kernel. */
const BATCH_SIZE = 17;

const fromHex = (digits) => Uint8Array.from(Buffer.from(digits, 'hex'));
const fillBatch = (cases) =>
  Array.from({ length: Math.max(BATCH_SIZE, cases.length) }, (_, i) => cases[i % cases.length]);
const isNonzero = (digits) => /[^0]/.test(digits);

/** Each case is { secret, peer, expected }, in hex. */
async function checkExchange(name, exchange, cases, check, options = undefined) {
  const batch = fillBatch(cases);
  const keys = exchange.keygenMany(batch.map((v) => fromHex(v.secret))).map((p) => p.secretKey);
  const peers = batch.map((v) => fromHex(v.peer));
  const expected = batch.map((v) => v.expected);
  check(`${name}.getSharedSecrets`, exchange.getSharedSecrets(keys, peers, options), expected);
  const pending = keys.map((key, i) => exchange.getSharedSecretAsync(key, peers[i], options));
  check(`${name}.getSharedSecretAsync`, await Promise.all(pending), expected);
}

async function checkCurve9767({ ecdh, schnorr }, check) {
  const exchanges = main.ecdh
    .filter((v) => v.valid && v.length === 32)
    .map((v) => ({ secret: v.seed, peer: v.peer, expected: v.secret }));
  await checkExchange('ecdh', ecdh, exchanges, check);

  const valid = fillBatch(main.sign.filter((v) => v.hash === 'sha3-256'));
  const signing = valid.map((v) =>
    schnorr.signAsync(fromHex(v.message), schnorr.keygen(fromHex(v.seed)).secretKey),
  );
  const signatures = valid.map((v) => v.signature);
  check('schnorr.signAsync', await Promise.all(signing), signatures);

  const cases = [...valid, ...main.badSignatures];
  const verifying = cases.map((v) =>
    schnorr.verifyAsync(fromHex(v.signature), fromHex(v.message), fromHex(v.publicKey)),
  );
  const validity = cases.map((v) => valid.includes(v));
  check('schnorr.verifyAsync', await Promise.all(verifying), validity);
}

async function checkHpke(box, check) {
  const vector = protocols.hpke.find((v) => !v.mode);
  const [{ pt, aad, ct }] = vector.encryptions;
  const options = { info: fromHex(vector.info), aad: fromHex(aad) };
  const { secretKey } = box.deriveKeyPair(fromHex(vector.ikmR));
  const sealed = fillBatch([fromHex(vector.enc + ct)]);
  check('hpke.openMany', box.openMany(sealed, secretKey, options), fillBatch([pt]));
  const opening = sealed.map((message) => box.openAsync(message, secretKey, options));
  check('hpke.openAsync', await Promise.all(opening), fillBatch([pt]));
}

async function checkPrimeCurves({ montgomery, nist }, check) {
  for (const [name, { cases }] of Object.entries(prime.montgomery)) {
    const exchanges = cases
      .filter((v) => isNonzero(v.out) && isNonzero(v.scalar) && /[^f]/.test(v.scalar))
      .map((v) => ({ secret: v.scalar, peer: v.u, expected: v.out }));
    await checkExchange(name, montgomery[name], exchanges, check);
  }
  for (const [name, { cases }] of Object.entries(prime.nist)) {
    // The shared secret is the x coordinate of an uncompressed point.
    const exchanges = cases.map((v) => ({
      secret: v.scalar,
      peer: v.point,
      expected: v.out.slice(2, 2 + v.scalar.length),
    }));
    await checkExchange(name, nist[name], exchanges, check);
  }
}

/** Reports how many results were compared, and the names of the calls that returned a wrong one. */
export async function runBatchVectors(entries) {
  const wrong = new Set();
  let compared = 0;
  function check(name, results, expected) {
    expected.forEach((value, i) => {
      const result = results[i];
      compared++;
      if ((result?.buffer ? Buffer.from(result).toString('hex') : result) !== value)
        wrong.add(name);
    });
  }
  await checkCurve9767(entries.index, check);
  await checkHpke(entries.hpke.hpke(entries.index.ecdh), check);
  await checkPrimeCurves(entries, check);
  return { compared, wrong: [...wrong] };
}
