/** The declarations of every entry compile, without skipLibCheck, under each set of global types. */
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { createTestDirectory, node, ROOT } from '../support/project.ts';

const ENTRY_IMPORTS = Object.keys(manifest.exports)
  .filter((subpath) => subpath !== './package.json')
  .map((subpath, i) => `export * as entry${i} from '${subpath.replace('.', 'curve9767')}';`)
  .join('\n');

const SETUP = `
import { ecdh } from 'curve9767';
import { hpke } from 'curve9767/hpke';
import { type Duplex as Streams, noise } from 'curve9767/noise';
const { secretKey, publicKey } = ecdh.keygen();
const seal = () => hpke(ecdh).sealStream(publicKey);
const open = () => hpke(ecdh).openStream(secretKey);
`;

const WEB_PROGRAM = `${SETUP}
export async function run(streams: Streams, text: ReadableStream<string>) {
  const session = await noise(ecdh).connect(streams, 'NN');
  await noise(ecdh).accept(session, 'NN');
  await noise(ecdh).accept(new TransformStream<Uint8Array, Uint8Array>(), 'NN');
  const asStreams: Streams = session;
  const asTransform: TransformStream<Uint8Array, Uint8Array> = seal();
  await streams.readable.pipeThrough(seal()).pipeThrough(open()).pipeTo(session.writable);
  await new Response(session.readable.pipeThrough(seal())).bytes();
  for await (const chunk of new Blob([]).stream().pipeThrough(seal())) {
    chunk satisfies Uint8Array;
    // @ts-expect-error: a chunk is not of type any
    chunk satisfies string;
  }
  // @ts-expect-error: value is undefined at the end of the stream
  (await session.readable.getReader().read()).value.length;
  // @ts-expect-error: the input must be bytes
  text.pipeThrough(seal());
  // @ts-expect-error: readable must yield bytes
  await noise(ecdh).connect({ readable: text, writable: streams.writable }, 'NN');
}`;

const NODE_PROGRAM = `${SETUP}
import type { Socket } from 'node:net';
import { Duplex, Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
export async function run(socket: Socket) {
  const session = await noise(ecdh).connect(Duplex.toWeb(socket), 'NN');
  await noise(ecdh).accept({ readable: Readable.toWeb(socket), writable: Writable.toWeb(socket) }, 'NN');
  await Readable.toWeb(socket).pipeThrough(seal()).pipeThrough(open()).pipeTo(session.writable);
  await session.readable.pipeThrough(open()).pipeTo(Writable.toWeb(socket));
  await pipeline(socket, Duplex.fromWeb(seal()), Writable.fromWeb(session.writable));
  await pipeline(Readable.fromWeb(session.readable), open(), socket);
  Duplex.fromWeb(session);
  for await (const chunk of Readable.toWeb(socket).pipeThrough(seal())) {
    chunk satisfies Uint8Array;
    // @ts-expect-error: a chunk is not of type any
    chunk satisfies string;
  }
}`;

const BRAND_PROGRAM = `
import { ecdh, type KeyPair, type PeerKey, schnorr } from 'curve9767';
import { ed25519 } from 'curve9767/ed25519';
import { hpke } from 'curve9767/hpke';
import { x25519 } from 'curve9767/montgomery';
const [message, signer, own] = [new Uint8Array(32), ed25519.keygen(), x25519.keygen()];
hpke(x25519).seal(message, own.publicKey);
hpke(x25519).seal(message, message);
hpke(x25519).seal(message, x25519.prepare(own.publicKey));
hpke(x25519).seal(message, (own as KeyPair<string>).publicKey);
hpke(x25519).seal(message, own.publicKey satisfies PeerKey);
signer.publicKey satisfies Uint8Array<ArrayBuffer>;
// @ts-expect-error: an Ed25519 key
hpke(x25519).seal(message, signer.publicKey);
// @ts-expect-error: an imported Ed25519 key
x25519.getSharedSecret(own.secretKey, ed25519.importPublicKey(''));
// @ts-expect-error: an X25519 key
ed25519.verify(message, message, x25519.getPublicKey(own.secretKey));
// @ts-expect-error: a Schnorr key
hpke(ecdh).sealMany([message], [schnorr.keygen().publicKey]);
`;

const project = createTestDirectory({
  'entries.mts': ENTRY_IMPORTS,
  'entries.cts': ENTRY_IMPORTS,
  'web.mts': WEB_PROGRAM,
  'node.mts': NODE_PROGRAM,
  'brands.mts': BRAND_PROGRAM,
});
// A copy, because a symbolic link would let the declarations resolve the checkout's dependencies.
for (const path of ['package.json', 'dist']) {
  cpSync(join(ROOT, path), join(project, 'node_modules/curve9767', path), { recursive: true });
}
mkdirSync(join(project, 'types'));
symlinkSync(join(ROOT, 'node_modules/@types/node'), join(project, 'types/node'), 'junction');

const NODE_OPTIONS = ['--typeRoots', 'types', '--types', 'node', 'node.mts'];

test.each([
  ["Node's types and the default lib", NODE_OPTIONS],
  ["Node's types and no DOM library", [...NODE_OPTIONS, '--lib', 'esnext']],
  ['the DOM library and no Node types', ['--lib', 'esnext,dom']],
])('with %s', async (_, options) => {
  const tsc = [join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--noEmit'];
  const files = ['entries.mts', 'entries.cts', 'web.mts', 'brands.mts'];
  expect(await node(project, ...tsc, '--module', 'nodenext', ...options, ...files)).toBe('');
});
