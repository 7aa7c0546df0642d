/** The protocols' functions, as catalogue.ts has the main entry's. The generator must be a fixed one. */

import { createAgeRows } from './age-rows.ts';
import { createHybridRows } from './hybrid-rows.ts';

const bytesOf = (length, step) => Uint8Array.from({ length }, (_, i) => (i + 1) * step);

export const PROTOCOLS = [
  'hpke',
  'noise',
  'sha256',
  'aead',
  'oprf',
  'frost',
  'image',
  'age',
  'hybrid',
];

export function protocolCatalogue(api) {
  const { ecdh, sha256 } = api;
  const [box, protocol] = [api.hpke(ecdh), api.noise(ecdh)];
  const [short, long] = [() => bytesOf(32, 3), () => bytesOf(5000, 7)];
  const own = () => ecdh.keygen(bytesOf(32, 5)).secretKey;
  const peer = () => ecdh.getPublicKey(own());
  const shared = () => ({ info: bytesOf(5, 1), psk: bytesOf(32, 9), pskId: bytesOf(2, 1) });
  const options = () => ({ ...shared(), aad: bytesOf(4, 1) });
  const sealed = (text) => box.seal(text, peer(), options());
  const sender = () => box.createSender(peer());
  const each = (owner, names, make) =>
    Object.fromEntries(names.split(' ').map((name) => [`${owner}.${name}`, make]));
  function sides(messages) {
    const both = ['initiator', 'responder'].map((role) =>
      protocol[role]('NN', { handshakePayloads: true }),
    );
    for (let i = 0; i < messages; i++) both[1 - i].read(both[i].write());
    return both;
  }
  const received = (form) => () => {
    const [from, to] = sides(2).map((side) => side[form]());
    return [to, from.encrypt(long())];
  };
  return {
    ...each('hpke', 'seal sealAsync', () => [box, long(), peer(), options()]),
    ...each('hpke', 'open openAsync', () => [box, sealed(long()), own(), options()]),
    'hpke.sealMany': () => [
      box,
      [short(), long()],
      [peer(), ecdh.prepare(peer())],
      { aad: short() },
    ],
    'hpke.openMany': () => [box, [sealed(short()), sealed(long())], [own(), own()], options()],
    'hpke.createSender': () => [box, peer(), shared()],
    'hpke.createRecipient': () => [box, sender().enc, own(), shared()],
    'hpke.sealStream': () => [box, peer(), shared()],
    'hpke.openStream': () => [box, own(), shared()],
    'hpke.deriveKeyPair': () => [box, short()],
    'Sender.seal': () => [sender(), long(), { aad: short() }],
    'Sender.export': () => [sender(), short(), 40],
    'Recipient.open': () => [
      box.createRecipient(sender().enc, own()),
      sender().seal(short(), { aad: short() }),
      { aad: short() },
    ],

    ...each('noise', 'initiator responder', () => [
      protocol,
      'KKpsk0',
      { secretKey: own(), peerPublicKey: peer(), psk: short(), prologue: long() },
    ]),
    ...each('Handshake', 'write writeAsync', () => [sides(1)[1], long()]),
    ...each('Handshake', 'read readAsync', () => {
      const [client, server] = sides(1);
      return [client, server.write(long())];
    }),
    'Transport.encrypt': () => [sides(2)[0].transport(), long()],
    'Transport.decrypt': received('transport'),
    'Transport.decrypt a datagram': received('datagrams'),

    ...createAeadRows(api),
    ...oprfRows(api),
    ...frostRows(api),
    ...createImageRows(api),
    ...createAgeRows(api),
    ...createHybridRows(api),

    'api.sha256': () => [api, long()],
    ...each('api', 'hmac equalBytes', () => [api, long(), long()]),
    'api.hkdf': () => [api, long(), { salt: short(), info: long(), length: 70 }],
    'Hasher.update': () => [sha256.create(), long()],
    'Hasher.digest': () => [sha256.create().update(short())],
  };
}

function createImageRows({ image, schnorr }) {
  const keys = () => schnorr.keygen(bytesOf(32, 5));
  const [payload, options] = [() => bytesOf(1100, 3), () => ({ product: 'sensor', version: 2 })];
  const signed = () => image.sign(payload(), keys().secretKey, options());
  return {
    'image.sign': () => [image, payload(), keys().secretKey, options()],
    'image.digest': () => [image, payload(), keys().publicKey, options()],
    'image.assemble': () => [
      image,
      signed().slice(64, 128),
      payload(),
      keys().publicKey,
      options(),
    ],
    'image.verify': () => [image, signed(), { publicKeys: [keys().publicKey], minVersion: 1 }],
  };
}

function createAeadRows({ aead }) {
  const createKey = () => aead.importKey(bytesOf(32, 5));
  const createOptions = () => ({ aad: bytesOf(4, 1) });
  const encrypt = () => aead.encrypt(bytesOf(5000, 7), createKey(), createOptions());
  return {
    'aead.generateKey': () => [aead],
    'aead.importKey': () => [aead, bytesOf(32, 5)],
    'aead.encrypt': () => [aead, bytesOf(5000, 7), createKey(), createOptions()],
    'aead.decrypt': () => [aead, encrypt(), createKey(), createOptions()],
  };
}

function oprfRows({ poprf }) {
  const keys = () => poprf.deriveKeyPair(bytesOf(32, 5));
  const [input, info] = [() => bytesOf(1100, 3), () => ({ info: bytesOf(5, 1) })];
  const client = () => ({ publicKey: keys().publicKey, ...info() });
  const blinded = () => poprf.blind(input(), client()).blinded;
  return {
    'poprf.deriveKeyPair': () => [poprf, bytesOf(32, 5), bytesOf(4, 1)],
    'poprf.blind': () => [poprf, input(), client()],
    'poprf.blindMany': () => [poprf, [input(), bytesOf(3, 1)], client()],
    'poprf.blindEvaluate': () => [poprf, keys().secretKey, blinded(), info()],
    'poprf.blindEvaluateAsync': () => [poprf, keys().secretKey, blinded(), info()],
    'poprf.blindEvaluateMany': () => [poprf, keys().secretKey, [blinded(), blinded()], info()],
    'poprf.evaluate': () => [poprf, keys().secretKey, input(), info()],
    'OprfRequest.finalize': () => [
      poprf.blind(input(), client()),
      poprf.blindEvaluate(keys().secretKey, blinded(), info()),
    ],
  };
}

function frostRows({ frost }) {
  const [message, hash] = [() => bytesOf(32, 3), () => ({ hash: 'sha3-256' })];
  const dealt = () => frost.deal({ threshold: 2, count: 2 });
  const rounds = () => dealt().shares.map(frost.commit);
  const commitments = () => rounds().map((round) => round.commitment);
  const parts = (call, ...more) =>
    rounds().map((round) => round[call](message(), commitments(), ...more));
  /** The first participant before a step, and the messages for it. */
  const before = (steps) => () => {
    const parties = [1, 2].map((identifier) =>
      frost.dkg({ session: 's', threshold: 2, count: 2, identifier }),
    );
    let messages = parties.map((party) => party.announcement);
    for (const step of steps) messages = parties.map((party) => party[step](messages));
    return [parties[0], messages];
  };
  return {
    'frost.dkg': () => [frost, { session: message(), threshold: 2, count: 2, identifier: 1 }],
    'frost.commit': () => [frost, dealt().shares[0]],
    'frost.aggregate': () => [frost, dealt().group, message(), commitments(), parts('sign')],
    'frost.aggregateDigest': () => [
      frost,
      dealt().group,
      message(),
      commitments(),
      parts('signDigest', hash()),
      hash(),
    ],
    'FrostRound.sign': () => [rounds()[0], message(), commitments()],
    'FrostRound.signDigest': () => [rounds()[0], message(), commitments(), hash()],
    'FrostDkg.deal': before([]),
    'FrostDkg.confirm': before(['deal']),
  };
}
