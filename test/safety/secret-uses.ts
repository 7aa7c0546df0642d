/** Every way that the API handles a secret, error paths included. */
import { atStackLimit } from './stack-limit.ts';

/** Enough to fill the widest lanes and leave one over. */
export const KEYS = 17;
export const MESSAGE = new Uint8Array(32).fill(1);
export const LONG = new Uint8Array(17_000).fill(2);
const NOT_A_POINT = new Uint8Array(32).fill(0x81);

/** 31 bytes of noise and a zero, so a valid scalar too. Outside the heap, where no collector moves it. */
export function secretOf(round, item) {
  const bytes = new Uint8Array(new ArrayBuffer(32));
  for (let i = 0; i < 31; i++) {
    const mixed = Math.imul((round * 64 + item) * 32 + i + 1, 0x9e3779b1);
    bytes[i] = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 24;
  }
  return bytes;
}

export const peerOf = (family) => family.keygen(MESSAGE).publicKey;
const destroyed = (pairs) => pairs.map(({ secretKey }) => secretKey.destroy());

/** Throws where a module asks its host for long data, as a stack overflow may in mid-call. */
function whileReadsFail(run) {
  const { set } = Uint8Array.prototype;
  const failure = new RangeError();
  Uint8Array.prototype.set = function (source, offset) {
    if (source.length === LONG.length && this.length > LONG.length) throw failure;
    set.call(this, source, offset);
  };
  try {
    run();
  } catch (error) {
    if (error !== failure) throw error;
  } finally {
    delete Uint8Array.prototype.set;
  }
}

function subpathUses(family) {
  const peer = peerOf(family);
  const uses = {
    importKey: ({ keys }) => destroyed([family.importKey(keys[0].export())]),
    getSharedSecret: ({ keys }) => family.getSharedSecret(keys[0], peer),
    getSharedSecrets: ({ keys }) => family.getSharedSecrets(keys, Array(KEYS).fill(peer)),
    scalarMult: ({ seeds }) => family.scalarMult(seeds[0], peer),
    keygenMany: ({ seeds }) => destroyed(family.keygenMany(seeds)),
    getSharedSecretAsync: ({ keys }) =>
      Promise.all(keys.map((key) => family.getSharedSecretAsync(key, peer))),
    sign: ({ keys, input }) =>
      family.sign(MESSAGE, keys[0], family.signMany ? undefined : { extraEntropy: input }),
    signMany: ({ keys }) => family.signMany(Array(KEYS).fill(MESSAGE), keys),
    signAsync: ({ keys }) => Promise.all(keys.map((key) => family.signAsync(LONG, key))),
  };
  const through =
    (format, spoil = (form) => form) =>
    ({ keys }) => {
      const form = keys[0].export({ format });
      try {
        destroyed([family.importKey(spoil(form))]);
      } finally {
        form.fill?.(0);
      }
    };
  const standard = {
    'PKCS #8': through('pkcs8'),
    PEM: through('pem'),
    JWK: through('jwk'),
    'a JWK of two keys': through('jwk', (jwk) => ({
      ...jwk,
      ...family.exportPublicKey(peer, { format: 'jwk' }),
    })),
  };
  function signLongSecret({ keys, input }) {
    const message = LONG.slice();
    message.set(input);
    family.sign(message, keys[0]);
    message.fill(0);
  }
  const invalid = ({ keys }) => family.getSharedSecret(keys[0], new Uint8Array(peer.length));
  return {
    ...Object.fromEntries(Object.entries(uses).filter(([name]) => name in family)),
    ...(/^\w+\d$/.test(family.keygen().secretKey.kind) && standard),
    ...(family.getSharedSecret && { 'an invalid peer': invalid }),
    ...(family.signMany && { 'a long secret message': signLongSecret }),
  };
}

/** Runs `use` with a generator that gives this secret. */
async function withSecret(secret, use) {
  crypto.getRandomValues = (bytes) => {
    for (let at = 0; at < bytes.length; at += 32) bytes.set(secret, at);
    return bytes;
  };
  try {
    return await use();
  } finally {
    delete crypto.getRandomValues;
  }
}

function protocolUses({ ecdh }, { hpke, noise, sha256, hmac, hkdf, aead, age }) {
  const [box, protocol] = [hpke(ecdh), noise(ecdh)];
  const other = ecdh.keygen(MESSAGE);
  /** Its enc is the peer's key, so that its secrets are known. */
  const sealedTo = (key, text) => withSecret(MESSAGE, () => box.seal(text, ecdh.getPublicKey(key)));
  const withPsk = (psk) => ({ psk, pskId: 'id' });
  /** Calls `use` with a text that starts with `input`, and is long enough for the thread pool. */
  async function withLongText(input, use) {
    const text = new Uint8Array(70_000);
    text.set(input);
    try {
      return await use(text);
    } finally {
      text.fill(0);
    }
  }
  const ending = (...parties) => parties.map((party) => party.destroy());
  async function session({ keys, seeds, input }, verdict) {
    const client = protocol.initiator('IKpsk2', {
      secretKey: keys[0],
      peerPublicKey: other.publicKey,
      psk: input,
    });
    const server = protocol.responder('IKpsk2', {
      secretKey: other.secretKey,
      trusts: () => verdict,
      psk: input,
    });
    try {
      await server.readAsync(await withSecret(seeds[1], () => client.writeAsync()));
      client.read(await withSecret(seeds[2], () => server.write()));
    } catch (error) {
      ending(client);
      throw error;
    }
    // These two are dropped: the handshake must already have wiped all but their own keys.
    return server.transport().decrypt(client.transport().encrypt(input));
  }
  return {
    'a prepared peer': ({ keys }) => ecdh.deriveKey(keys[0], ecdh.prepare(other.publicKey)),
    seal: ({ seeds, input }) =>
      withSecret(seeds[0], () => box.seal(input, other.publicKey, withPsk(input))),
    sealMany: ({ seeds, input }) =>
      withSecret(seeds[0], () => box.sealMany(Array(KEYS).fill(input), other.publicKey)),
    sealAsync: ({ seeds, input }) =>
      withSecret(seeds[0], () => box.sealAsync(input, other.publicKey, withPsk(input))),
    open: async ({ keys, input }) => box.open(await sealedTo(keys[0], input), keys[0]),
    openMany: async ({ keys, input }) =>
      box.openMany(Array(KEYS).fill(await sealedTo(keys[0], input)), keys[0]),
    openAsync: async ({ keys, input }) => box.openAsync(await sealedTo(keys[0], input), keys[0]),
    'a forged message': async ({ keys, input }) => {
      const text = LONG.slice();
      text.set(input);
      const sealed = await sealedTo(keys[0], text).finally(() => text.fill(0));
      box.open(sealed, keys[0], { aad: 'other' });
    },
    'a long sealAsync and openAsync': ({ keys, input }) =>
      withLongText(input, async (text) =>
        box.openAsync(await box.sealAsync(text, ecdh.getPublicKey(keys[0])), keys[0]),
      ),
    'a long sealAsync to an invalid key': ({ input }) =>
      withLongText(input, (text) => box.sealAsync(text, NOT_A_POINT)),
    'a long forged openAsync': ({ keys, input }) =>
      withLongText(input, async (text) =>
        box.openAsync(await sealedTo(keys[0], text), keys[0], { aad: 'other' }),
      ),
    'an overlapping output': ({ input }) =>
      withLongText(input, (text) => {
        using sender = box.createSender(other.publicKey);
        sender.seal(text.subarray(0, 5000), { output: text.subarray(1) });
      }),
    'a context': ({ keys }) => ending(box.createRecipient(other.publicKey, keys[0])),
    'an unread stream': ({ keys, input }) =>
      box.openStream(keys[0], withPsk(input)).readable.cancel(),
    'an age file': ({ keys, input }) =>
      withLongText(input, async (text) => {
        const recipients = [ecdh.exportPublicKey(ecdh.getPublicKey(keys[0]))];
        const file = await age(ecdh).encrypt(text, { recipients });
        return age(ecdh).decrypt(file, { identities: [keys[0]] });
      }),
    'a truncated age file': ({ input }) =>
      withLongText(input, async (text) => {
        const file = await age().encrypt(text, { passphrase: input, workFactor: 10 });
        await age().decrypt(file.subarray(0, -1), { passphrase: input });
      }),
    'an unread age stream': ({ keys, input }) =>
      age(ecdh)
        .decryptStream({ identities: [keys[0]], passphrase: input })
        .readable.cancel(),
    'a session': (secrets) => session(secrets, true),
    'an untrusted peer': (secrets) => session(secrets, false),
    sha256: ({ input }) => [sha256(input), sha256.create().update(input).digest()],
    hmac: ({ input }) => withLongText(input, (text) => [hmac(input, text), hmac(text, input)]),
    hkdf: ({ input }) => hkdf(input, { salt: input, info: input, length: 70 }),
    'an aead key': async ({ input }) => {
      using generated = await withSecret(input, aead.generateKey);
      ending(aead.importKey(generated.export()));
    },
    aead: ({ input }) =>
      withLongText(input, (text) => {
        using key = aead.importKey(input);
        const inPlace = aead.encrypt(text.subarray(0, 5000), key, { output: text });
        return [inPlace, aead.encrypt(input, key)].map((message) => aead.decrypt(message, key));
      }),
    'a forged aead message': ({ input }) =>
      withLongText(input, (text) => {
        using key = aead.importKey(input);
        aead.decrypt(aead.encrypt(text, key), key, { aad: 'other' });
      }),
  };
}

/** The secret input is the key's seed, and all the randomness of an encapsulation. */
function createHybridUses({ mlkem768Curve9767: kem, hpke }) {
  const withKey =
    (use) =>
    async ({ input }) => {
      const { secretKey, publicKey } = kem.keygen(input);
      try {
        return await withSecret(input, () => use(secretKey, publicKey));
      } finally {
        secretKey.destroy();
      }
    };
  return {
    'a hybrid encapsulation': withKey((secretKey, publicKey) => {
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      return [sharedSecret, kem.decapsulate(secretKey, ciphertext)];
    }),
    'a hybrid batch': withKey((secretKey, publicKey) => {
      const results = kem.encapsulateMany([publicKey, kem.prepare(publicKey)]);
      const ciphertexts = results.map(({ ciphertext }) => ciphertext);
      const secrets = results.map(({ sharedSecret }) => sharedSecret);
      return [secrets, kem.decapsulateMany(secretKey, ciphertexts)];
    }),
    'a hybrid async seal': withKey(async (secretKey, publicKey) =>
      hpke(kem).openAsync(await hpke(kem).sealAsync(MESSAGE, publicKey), secretKey),
    ),
  };
}

function groupUses({ voprf, poprf, frost }) {
  /** The secret input is the key, and also what is blinded. */
  const exchange =
    (mode, respond) =>
    async ({ input }) => {
      const { secretKey, publicKey } = mode.keygen(input);
      const request = mode.blind(input, { publicKey });
      try {
        return [
          mode.evaluate(secretKey, input),
          request.finalize(await respond(secretKey, request.blinded)),
        ];
      } finally {
        for (const held of [secretKey, request]) held.destroy();
      }
    };
  return {
    voprf: exchange(voprf, voprf.blindEvaluate),
    poprf: exchange(poprf, poprf.blindEvaluateAsync),
    'a wrong proof': exchange(voprf, (key, blinded) => ({
      ...voprf.blindEvaluate(key, blinded),
      proof: new Uint8Array(64),
    })),
    'a dealer amid collections': ({ seeds }) => {
      crypto.getRandomValues = (bytes) => {
        globalThis.gc({ type: 'minor' });
        bytes.set(seeds[0]);
        return bytes;
      };
      try {
        for (const share of frost.deal({ threshold: 3, count: 3 }).shares) share.destroy();
      } finally {
        delete crypto.getRandomValues;
      }
    },
    deriveKeyPair: ({ input }) => destroyed([voprf.deriveKeyPair(input)]),
    'sharing a key': ({ keys }) => frost.deal({ threshold: 2, count: 3, secretKey: keys[0] }).group,
  };
}

/** A use gets `keys` of its kind, their `seeds`, and a `scalar` or `input` that is secret too. */
export function secretUses(api, families, protocols) {
  const { ecdh, schnorr, Point, Scalar } = api;
  const peer = peerOf(ecdh);
  const P = Point.fromBytes(peer);
  const all = (value) => Array(KEYS).fill(value);
  const spoiled = [...all(peer).slice(1), NOT_A_POINT];
  const implicit = { implicitRejection: true };
  return {
    ecdh: {
      keygen: ({ seeds }) => destroyed([ecdh.keygen(seeds[0])]),
      keygenMany: ({ seeds }) => destroyed(ecdh.keygenMany(seeds)),
      'export and import': ({ keys }) => destroyed([ecdh.importKey(keys[0].export())]),
      'a damaged key': ({ keys }) => ecdh.importKey(`${keys[0].export()}00`),
      getSharedSecret: ({ keys }) => ecdh.getSharedSecret(keys[0], peer),
      deriveKey: ({ keys }) => ecdh.deriveKey(keys[0], peer),
      'an invalid peer': ({ keys }) => ecdh.deriveKey(keys[0], NOT_A_POINT),
      'implicit rejection': ({ keys }) => ecdh.getSharedSecret(keys[0], NOT_A_POINT, implicit),
      getSharedSecrets: ({ keys }) => ecdh.getSharedSecrets(keys, spoiled),
      deriveKeys: ({ keys }) => ecdh.deriveKeys(keys, spoiled, { info: '' }),
      getSharedSecretAsync: ({ keys }) =>
        Promise.all(keys.map((key) => ecdh.getSharedSecretAsync(key, peer))),
      deriveKeyAsync: ({ keys }) => ecdh.deriveKeyAsync(keys[0], peer),
      'deriveKeyAsync of a long info': ({ keys }) =>
        ecdh.deriveKeyAsync(keys[0], peer, { info: new Uint8Array(2 ** 19 + 1) }),
      'a rejected promise': ({ keys }) => ecdh.deriveKeyAsync(keys[0], NOT_A_POINT),
      ...(protocols && protocolUses(api, protocols)),
      'a stack overflow': ({ keys }) => atStackLimit(() => ecdh.deriveKey(keys[0], peer)),
    },
    ...Object.fromEntries(Object.entries(families).map(([kind, of]) => [kind, subpathUses(of)])),
    schnorr: {
      ...(protocols && groupUses(protocols)),
      ...(protocols && createHybridUses(protocols)),
      sign: ({ keys }) => schnorr.sign(MESSAGE, keys[0]),
      'hedged sign': ({ keys, input }) => schnorr.sign(MESSAGE, keys[0], { extraEntropy: input }),
      signMany: ({ keys }) => schnorr.signMany(all(MESSAGE), keys),
      signAsync: ({ keys }) => Promise.all(keys.map((key) => schnorr.signAsync(MESSAGE, key))),
      'signAsync of a long message': ({ keys, input }) =>
        schnorr.signAsync(LONG, keys[0], { extraEntropy: input }),
      'a finished stream': ({ keys, input }) => {
        const signer = schnorr.createSign().update(MESSAGE);
        signer.sign(keys[0]);
        signer.sign(keys[0], { extraEntropy: input });
      },
      'a call cut short': ({ keys }) =>
        whileReadsFail(() => schnorr.sign(MESSAGE, keys[0], { extraEntropy: LONG })),
      'a secret message': async ({ keys, input }) => {
        const message = LONG.slice();
        message.set(input, LONG.length - input.length);
        schnorr.sign(message, keys[0]);
        await schnorr.signAsync(message, keys[0]);
        return message;
      },
      sha3_256: ({ input }) => api.sha3_256(input),
      shake256: ({ input }) => api.shake256(input, 32),
      hashToCurve: ({ input }) => api.hashToCurve(input, { DST: 'test' }),
      hashToScalar: ({ input }) => api.hashToScalar(input, { DST: 'test' }),
      multiply: ({ scalar }) => P.multiply(scalar),
      'multiply the base': ({ scalar }) => Point.BASE.multiply(scalar),
      multiplyMany: ({ scalar }) => Point.multiplyMany(all(P), scalar),
      msm: ({ scalar }) => Point.msm(all(P), all(scalar)),
      'scalar arithmetic': ({ scalar }) => scalar.invert().add(scalar).multiply(scalar),
      'a refused scalar': ({ input }) => Scalar.fromBytes(input.fill(255, 31)),
    },
  };
}
