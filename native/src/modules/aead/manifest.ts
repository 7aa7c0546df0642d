/** XChaCha20-Poly1305. A message is its nonce, the ciphertext and the tag. */
import { ANY_LENGTH, LONG_OUTPUT } from '../../../gen/manifest.ts';
import { protocolModule } from '../../symmetric/family.ts';
import { shake } from '../../symmetric/shake.ts';
import { getKnownAnswers } from './known-answers.ts';

const constants = { KEY_BYTES: 32, NONCE_BYTES: 24, OVERHEAD_BYTES: 40 } as const;

const aead = protocolModule({
  name: 'aead',
  constants,
  getKnownAnswers,
  operations: {
    encrypt: {
      inputs: { key: constants.KEY_BYTES, nonce: constants.NONCE_BYTES },
      data: { aad: ANY_LENGTH, plaintext: ANY_LENGTH },
      output: LONG_OUTPUT,
      firmwareStack: 768,
    },
    decrypt: {
      inputs: { key: constants.KEY_BYTES },
      data: { aad: ANY_LENGTH, ciphertext: ANY_LENGTH },
      output: LONG_OUTPUT,
      firmwareStack: 768,
    },
    shake,
  },
});

export default [
  { ...aead, isSingleOnly: true, wasm: { ...aead.wasm, selfTest: `${aead.directory}/probe.h` } },
];
