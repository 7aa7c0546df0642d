/** Encryption, sessions and SHA-256, and the peer of theirs that runs wherever JavaScript does. */
import sodium from 'libsodium-wrappers-sumo';
import type { Api } from '../../scripts/load-api.ts';
import type { Hpke } from '../../src/entries/hpke.ts';
import type { X25519 } from '../../src/entries/montgomery.ts';
import type { Handshake, Noise, Transport } from '../../src/entries/noise.ts';
import type { Host } from '../host.ts';
import { inFlight, list, over, random } from '../inputs.ts';
import type { Case, Contender, Jobs } from '../measure.ts';
import { bySize, HANDSHAKE_WARM_UP, MANY, MESSAGE_BYTES } from './sizes.ts';

type HpkeApi = typeof import('../../src/entries/hpke.ts');
type NoiseApi = typeof import('../../src/entries/noise.ts');
type Sha256Api = typeof import('../../src/entries/sha256.ts');
type Curve = {
  prepare(publicKey: Uint8Array): ReturnType<X25519['prepare']>;
  keygen(): import('../../src/entries/hpke.ts').KeyPair<string>;
  getSharedSecret(key: never, peer: unknown): unknown;
};

const message = (): Uint8Array => random(MESSAGE_BYTES);

function boxJobs(name: string, curve: Curve, box: Hpke<string>): Jobs {
  const { secretKey, publicKey } = curve.keygen();
  const prepared = curve.prepare(publicKey);
  const sealed = (): Uint8Array => box.seal(message(), publicKey);
  const [toSeal, toOpen] = [{ against: 'sealed box, seal' }, { against: 'sealed box, open' }];
  const many =
    (make: () => Uint8Array, more: Partial<Case>, use: (all: Uint8Array[]) => Partial<Case>) =>
    (): Case =>
      ({ items: MANY, ...more, ...use(list(MANY, make)) }) as Case;
  const jobs: Jobs = {
    seal: over(message, (text) => box.seal(text, publicKey), toSeal),
    'seal, prepared key': over(message, (text) => box.seal(text, prepared), toSeal),
    open: over(sealed, (text) => box.open(text, secretKey), toOpen),
    [`sealMany of ${MANY}`]: many(message, toSeal, (all) => ({
      run: () => box.sealMany(all, publicKey),
    })),
    [`openMany of ${MANY}`]: many(sealed, toOpen, (all) => ({
      run: () => box.openMany(all, secretKey),
    })),
    [`sealAsync, ${MANY} in flight`]: many(message, toSeal, (all) =>
      inFlight(MANY, (i) => box.sealAsync(all[i] as Uint8Array, publicKey)),
    ),
    [`openAsync, ${MANY} in flight`]: many(sealed, toOpen, (all) =>
      inFlight(MANY, (i) => box.openAsync(all[i] as Uint8Array, secretKey)),
    ),
    'getSharedSecret, prepared key': over(
      () => curve.keygen().secretKey,
      (key) => curve.getSharedSecret(key as never, prepared),
      { against: 'getSharedSecret' },
    ),
    prepare: () => ({ run: () => curve.prepare(publicKey) }),
  };
  return Object.fromEntries(
    Object.entries(jobs).map(([title, job]) => [`hpke ${name}: ${title}`, job]),
  );
}

function cipherJobs(curve: Curve, box: Hpke<string>): Jobs {
  const { publicKey } = curve.keygen();
  const sender = box.createSender(publicKey);
  const stream = (): Case => {
    const pieces = Array(256).fill(random(65536));
    const run = async (): Promise<void> => {
      const { readable, writable } = box.sealStream(publicKey);
      const writer = writable.getWriter();
      const drained = readable.pipeTo(new WritableStream());
      for (const piece of pieces) await writer.write(piece);
      await Promise.all([writer.close(), drained]);
    };
    return { run, awaited: true, against: 'cipher 16 MiB' };
  };
  return {
    ...bySize('cipher', (text) => ({ run: () => sender.seal(text) })),
    ...bySize('cipher with output', (text, sizeName) => {
      const output = new Uint8Array(text.length + 16);
      return { run: () => sender.seal(text, { output }), against: `cipher ${sizeName}` };
    }),
    'cipher, sealStream of 16 MiB': stream,
  };
}

function sessionJobs(name: string, curve: Curve, protocol: Noise<string>): Jobs {
  const keys = [curve.keygen().secretKey, curve.keygen().secretKey];
  const start = (): [Handshake, Handshake] => [
    protocol.initiator('XX', { secretKey: keys[0], trusts: () => true }),
    protocol.responder('XX', { secretKey: keys[1], trusts: () => true }),
  ];
  function shake(): [Transport, Transport] {
    const [client, server] = start();
    server.read(client.write());
    client.read(server.write());
    server.read(client.write());
    return [client.transport(), server.transport()];
  }
  async function shakeLater(): Promise<unknown> {
    const [client, server] = start();
    await server.readAsync(await client.writeAsync());
    await client.readAsync(await server.writeAsync());
    await server.readAsync(await client.writeAsync());
    return [client.transport(), server.transport()];
  }
  function carry(text: Uint8Array): Case {
    const [client, server] = shake();
    return { run: () => server.decrypt(client.encrypt(text)) };
  }
  const against = 'XX, both sides';
  return {
    [`noise ${name}: ${against}`]: () => ({ run: shake, against, warmUp: HANDSHAKE_WARM_UP }),
    [`noise ${name}: XX, ${MANY} in flight`]: () => ({ ...inFlight(MANY, shakeLater), against }),
    ...(name === 'Curve9767' && bySize('noise transport, both sides,', carry, 65535)),
  };
}

async function libsodium(): Promise<Contender> {
  await sodium.ready;
  const { publicKey, privateKey } = sodium.crypto_box_keypair();
  const [key, nonce] = [random(32), random(12)];
  const seal = (text: Uint8Array): Uint8Array => sodium.crypto_box_seal(text, publicKey);
  return {
    name: 'libsodium.js',
    jobs: {
      'sealed box, seal': over(message, seal),
      'sealed box, open': over(
        () => seal(message()),
        (text) => sodium.crypto_box_seal_open(text, publicKey, privateKey),
      ),
      ...bySize('cipher', (text) => ({
        run: () => sodium.crypto_aead_chacha20poly1305_ietf_encrypt(text, null, null, nonce, key),
      })),
      ...bySize('sha256', (text) => ({ run: () => sodium.crypto_hash_sha256(text) })),
    },
  };
}

export async function protocolContenders(host: Host): Promise<Contender[]> {
  const mains = await host.load<Api>('index', (api) => api.backend());
  const { ecdh: anyCurve } = (mains[0] as [string, Api])[1];
  const others = new Map(
    await host.load<{ x25519: X25519 }>('montgomery', (api) => api.x25519.backend()),
  );
  const hashes = new Map(await host.load<Sha256Api>('sha256', (api) => api.sha256(random(0))));
  const boxes = new Map(
    await host.load<HpkeApi>('hpke', (api) => api.hpke(anyCurve).deriveKeyPair(random(32))),
  );
  const sessions = new Map(
    await host.load<NoiseApi>('noise', (api) => api.noise(anyCurve).initiator('NN')),
  );
  const ours = mains.map(([name, { ecdh }]): Contender => {
    const { x25519 } = others.get(name) as { x25519: X25519 };
    const [{ hpke }, { sha256 }] = [boxes.get(name) as HpkeApi, hashes.get(name) as Sha256Api];
    const { noise } = sessions.get(name) as NoiseApi;
    const jobs = {
      ...sessionJobs('Curve9767', ecdh, noise(ecdh)),
      ...sessionJobs('X25519', x25519, noise(x25519)),
      ...boxJobs('Curve9767', ecdh, hpke(ecdh)),
      ...boxJobs('X25519', x25519, hpke(x25519)),
      ...cipherJobs(ecdh, hpke(ecdh)),
      ...bySize('sha256', (text) => ({ run: () => sha256(text) })),
    };
    return { name, ours: true, jobs };
  });
  return [...ours, await libsodium()];
}
