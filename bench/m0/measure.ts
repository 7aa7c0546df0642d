/** Counts the cycles, stack and flash of the five operations that the paper measures, and of the protocols. */
import { join } from 'node:path';
import { ecdh } from 'curve9767';
import { noise } from 'curve9767/noise';
import { Aligned, type Argument } from '../../native/firmware/emulated/arguments.ts';
import { Caller, type Outcome } from '../../native/firmware/emulated/caller.ts';
import {
  buildLibrary,
  type Kernels,
  linkImage,
  publicFunctions,
  type Table,
} from '../../native/firmware/toolchain.ts';
import {
  createSample,
  measureApplication,
  measureBootloader,
  type ProgramFigures,
} from './programs.ts';

export interface Figures {
  cycles: Record<'ecdh' | 'keygen' | 'sign' | 'verify' | 'hashToCurve', number>;
  flash: number;
  stack: number;
  /** To a prepared key. Flash and stack are for a program that only seals, with the peer's tables. */
  sealing: Record<'seal' | 'ecdh' | 'sha256Byte' | 'cipherByte' | 'flash' | 'stack', number>;
  /** The initiator of Noise's NK, whose server is prepared, from its start to its split. */
  session: Record<'cycles' | 'flash' | 'stack', number>;
  bootloader: ProgramFigures;
  application: ProgramFigures;
}

const FUNCTIONS = [
  'curve9767_ecdh',
  'curve9767_ecdh_keygen',
  'curve9767_signing_keygen',
  'curve9767_sign_digest',
  'curve9767_verify_digest',
  'curve9767_hash_to_curve_raw',
  'curve9767_point_encode',
];
const LONG = 4096;
const NOISE_BYTES = 496;
const KEY_STRUCT_BYTES = 112;
const SHA3_256 = 8;

function measureProtocols(
  directory: string,
  inputs: string[],
): Pick<Figures, 'sealing' | 'session'> {
  const link = (name: string, keep: string[]) => linkImage(join(directory, name), { inputs, keep });
  const caller = new Caller(link('all.elf', publicFunctions()));
  function run(name: string, ...args: Argument[]): Outcome {
    const outcome = caller.call(`curve9767_${name}`, ...args);
    if (outcome.result && !/sha256|size/.test(name)) throw new Error(`curve9767_${name} failed.`);
    return outcome;
  }
  const bytes = (length: number): Uint8Array => new Uint8Array(length);
  const [key, sender, random] = [bytes(KEY_STRUCT_BYTES), bytes(92), createSample('random')];
  const prepared = new Aligned(run('prepared_key_size').result);
  run('ecdh_keygen', key, createSample('key'), 32);
  run('ecdh_prepare', prepared, key.slice(64, 96));
  run('sender_init_prepared', sender, bytes(32), prepared, null, random);
  const sealing = run(
    'seal_prepared',
    bytes(80),
    createSample('reading'),
    32,
    prepared,
    null,
    random,
  );
  const session = new Aligned(NOISE_BYTES + prepared.length);
  session.set(prepared, NOISE_BYTES);
  const [pattern, options] = [
    Buffer.from('NK\0'),
    [0, 0, { within: session, at: NOISE_BYTES }, 0, 0, 0, 0, 0, 0],
  ];
  const server = noise(ecdh).responder('NK', {
    secretKey: ecdh.keygen(createSample('key')).secretKey,
  });
  const hello = bytes(48);
  const steps = [
    run('noise_initiator', session, pattern, options),
    run('noise_write', session, hello, Aligned.of(48, 0, 0, 0), null, 0, random),
  ];
  server.read(hello);
  steps.push(run('noise_read', session, null, null, server.write(), 48));
  const used = ['initiator', 'write', 'read', 'encrypt', 'decrypt'].map(
    (name) => `curve9767_noise_${name}`,
  );

  const text = createSample('text', LONG);
  const perByte = ({ cycles }: Outcome): number => Math.round((10 * cycles) / LONG) / 10;
  const figures = {
    seal: sealing.cycles,
    ecdh: run('ecdh_prepared', bytes(32), 32, key, prepared).cycles,
    sha256Byte: perByte(run('sha256', bytes(32), text, LONG)),
    cipherByte: perByte(run('sender_seal', sender, bytes(LONG + 16), text, LONG, null, 0)),
    flash: link('seal.elf', ['curve9767_seal_prepared']).bytes.length + prepared.length,
    stack: sealing.stack,
  };
  return {
    sealing: figures,
    session: {
      cycles: steps.reduce((sum, { cycles }) => sum + cycles, 0),
      flash: link('session.elf', used).bytes.length + prepared.length,
      stack: Math.max(...steps.map(({ stack }) => stack)),
    },
  };
}

/** The cycles of verification are a mean over `signatureCount` signatures. */
export function measure(
  directory: string,
  table: Table,
  signatureCount: number,
  kernels?: Kernels,
): Figures {
  const library = buildLibrary(directory, table, undefined, kernels);
  const inputs = [library];
  const image = linkImage(join(directory, 'five.elf'), { inputs, keep: FUNCTIONS });
  const caller = new Caller(image);
  let stack = 0;
  const run = (name: string, ...args: Argument[]): number => {
    const outcome = caller.call(`curve9767_${name}`, ...args);
    if (outcome.result && name !== 'hash_to_curve_raw') {
      throw new Error(`curve9767_${name} failed with status ${outcome.result}.`);
    }
    stack = Math.max(stack, outcome.stack);
    return outcome.cycles;
  };

  const [key, signer] = [new Uint8Array(KEY_STRUCT_BYTES), new Uint8Array(KEY_STRUCT_BYTES)];
  const signature = new Uint8Array(64);
  const keygen = run('ecdh_keygen', key, createSample('key'), 32);
  let [sign, verifying] = [0, 0];
  for (let i = 0; i < signatureCount; i++) {
    const digest = createSample(`digest ${i}`);
    if (i % 10 === 0) run('signing_keygen', signer, createSample(`signer ${i}`), 32);
    sign = run('sign_digest', signature, signer, SHA3_256, digest, 32, null, 0);
    verifying += run('verify_digest', signature, signer.slice(64, 96), SHA3_256, digest, 32);
  }
  const exchange = run('ecdh', new Uint8Array(32), 32, key, signer.slice(64, 96));
  const point = new Uint8Array(64);
  const hashToCurve =
    run('hash_to_curve_raw', point, createSample('message', 48), 48) +
    run('point_encode', new Uint8Array(32), point);
  const verify = Math.round(verifying / signatureCount);
  return {
    cycles: { ecdh: exchange, keygen, sign, verify, hashToCurve },
    flash: image.bytes.length,
    stack,
    ...measureProtocols(directory, inputs),
    bootloader: measureBootloader(directory, library, Math.ceil(signatureCount / 5)),
    application: measureApplication(directory, library),
  };
}
