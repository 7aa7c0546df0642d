/** The self-test of HPKE: RFC 9180 on X25519's identifiers, computed with node:crypto. */
import { createHmac, hkdfSync } from 'node:crypto';
import type { KnownAnswer, KnownItem } from '../../../gen/manifest.ts';
import { computeShake256, fromHex } from '../../../gen/self-test.ts';
import { CIPHER_KEY, encryptText, LONG_TEXT, SHORT_TEXT } from '../../symmetric/known-answers.ts';

const KEM_ID = 0x20;
const KEM_SUITE = Buffer.from('HPKE-v1KEM\x00\x20');
const HPKE_SUITE = Buffer.from('HPKE-v1HPKE\x00\x20\x00\x01\x00\x03');
const EMPTY = Buffer.alloc(0);

const addLabel = (suite: Buffer, label: string, value: Uint8Array): Buffer =>
  Buffer.concat([suite, Buffer.from(label), value]);

const hashLabeled = (label: string, value: Uint8Array): Buffer =>
  createHmac('sha256', EMPTY)
    .update(addLabel(HPKE_SUITE, label, value))
    .digest();

/** HKDF, with the length before `info` as LabeledExpand has it. */
const deriveBytes = (salt: Buffer, input: Buffer, info: Buffer, length: number): Buffer =>
  Buffer.from(hkdfSync('sha256', input, salt, Buffer.concat([Buffer.of(0, length), info]), length));

function makeKemItem(seed: string): KnownItem {
  const values = computeShake256(96, seed);
  const inputs = [0, 32, 64].map((offset) => values.subarray(offset, offset + 32));
  const output = deriveBytes(
    EMPTY,
    addLabel(KEM_SUITE, 'eae_prk', values.subarray(0, 32)),
    addLabel(KEM_SUITE, 'shared_secret', values.subarray(32)),
    32,
  );
  return { inputs, output };
}

function makeSetupItem(schedule: Buffer, seed: string): KnownItem {
  const sharedSecret = computeShake256(32, seed);
  const expand = (label: string, length: number): Buffer =>
    deriveBytes(
      sharedSecret,
      addLabel(HPKE_SUITE, 'secret', EMPTY),
      addLabel(HPKE_SUITE, label, schedule),
      length,
    );
  const output = Buffer.concat([expand('key', 32), expand('base_nonce', 12), Buffer.alloc(8)]);
  return { inputs: [sharedSecret], data: [schedule], output };
}

export function getKnownAnswers(): KnownAnswer[] {
  const [info, nonce, aad] = [SHORT_TEXT, computeShake256(12, 'nonce'), fromHex('616164')];
  const schedule = Buffer.concat([
    Buffer.of(0),
    hashLabeled('psk_id_hash', EMPTY),
    hashLabeled('info_hash', info),
  ]);
  const cipher = Buffer.concat([CIPHER_KEY, nonce, Buffer.alloc(8)]);
  const sealed = encryptText(nonce, aad, LONG_TEXT);
  return [
    { operation: 'schedule', option: KEM_ID, items: [{ data: [info], output: schedule }] },
    { operation: 'extractSharedSecret', option: KEM_ID, items: ['a', 'b', 'c'].map(makeKemItem) },
    {
      operation: 'setup',
      option: KEM_ID,
      items: ['a', 'b', 'c'].map((seed) => makeSetupItem(schedule, seed)),
    },
    {
      operation: 'seal',
      items: [{ inputs: [cipher], data: [aad, LONG_TEXT], output: sealed }],
    },
    {
      operation: 'open',
      items: [
        { inputs: [cipher], data: [aad, encryptText(nonce, aad, SHORT_TEXT)], output: SHORT_TEXT },
      ],
    },
  ];
}
