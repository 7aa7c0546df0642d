// @ts-nocheck: these packages are installed by `npm run tools -- wrapped-libraries`, outside the checkout.
/** The wrapped libraries' own calls, in the form of workloads.js. */
const seed = Uint8Array.from({ length: 32 }, (_, i) => 31 * i + 1);
const [message, longMessage] = [100, 2 ** 16].map((length) => new Uint8Array(length).fill(7));
/** No point has y = 2. */
const invalidPoint = new Uint8Array(32).with(0, 2);

async function createSignatureCalls(publicKey, sign, verify) {
  const [signature, longSignature] = [await sign(message), await sign(longMessage)];
  const replaceCommitment = (bytes) => Uint8Array.of(...invalidPoint, ...bytes.slice(32));
  const [invalidR, longInvalidR] = [signature, longSignature].map(replaceCommitment);
  const largeS = signature.with(63, 0xff);
  return {
    sign: () => sign(message),
    verify: () => verify(signature, message, publicKey),
    'sign 64 KiB': () => sign(longMessage),
    'verify 64 KiB': () => verify(longSignature, longMessage, publicKey),
    'invalid: wrong message': () => verify(signature, seed, publicKey),
    'invalid: R is not a point': () => verify(invalidR, message, publicKey),
    'invalid: R is not a point, 64 KiB': () => verify(longInvalidR, longMessage, publicKey),
    'invalid: large S': () => verify(largeS, message, publicKey),
    'invalid: key is not a point': () => verify(signature, message, invalidPoint),
  };
}

async function createCurveCalls({ ed25519, ...exchanges }) {
  const calls = await createSignatureCalls(
    ed25519.getPublicKey(seed),
    (bytes) => ed25519.sign(bytes, seed),
    ed25519.verify,
  );
  for (const [name, curve] of Object.entries(exchanges)) {
    const secretKey = curve.utils.randomSecretKey();
    const peer = curve.getPublicKey(curve.utils.randomSecretKey());
    calls[`${name} exchange`] = () => curve.getSharedSecret(secretKey, peer);
  }
  return calls;
}

export const PACKAGES = {
  async '@noble/curves 2.5.2'() {
    const { ed25519, x25519 } = await import('noble-curves-2.5.2/ed25519.js');
    const { x448 } = await import('noble-curves-2.5.2/ed448.js');
    const { p256, p384, p521 } = await import('noble-curves-2.5.2/nist.js');
    return createCurveCalls({ ed25519, x25519, x448, p256, p384, p521 });
  },

  async '@noble/curves 1.9.8'() {
    const { ed25519 } = await import('noble-curves-1.9.8/ed25519');
    return createCurveCalls({ ed25519 });
  },

  async '@noble/ed25519 3.3.0'() {
    const library = await import('noble-ed25519-3.3.0');
    const { ed25519 } = await import('noble-curves-1.9.8/ed25519');
    library.hashes.sha512 = ed25519.CURVE.hash;
    const publicKey = library.getPublicKey(seed);
    const signature = library.sign(message, seed);
    return {
      ...(await createCurveCalls({ ed25519: library })),
      signAsync: () => library.signAsync(message, seed),
      verifyAsync: () => library.verifyAsync(signature, message, publicKey),
    };
  },

  async 'tweetnacl 1.0.3'() {
    const { default: nacl } = await import('tweetnacl-1.0.3');
    const { publicKey, secretKey } = nacl.sign.keyPair.fromSeed(seed);
    const peer = nacl.box.keyPair().publicKey;
    return {
      ...(await createSignatureCalls(
        publicKey,
        (bytes) => nacl.sign.detached(bytes, secretKey),
        (signature, bytes, key) => nacl.sign.detached.verify(bytes, signature, key),
      )),
      box: () => nacl.box(message, message.subarray(0, 24), peer, seed),
    };
  },
};
