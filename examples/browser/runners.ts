/** Each library's fastest way to do each operation, with its keys made and imported beforehand. */
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import { ed25519, x25519 } from '@noble/curves/ed25519.js';
import { ml_kem768_x25519 as nobleXWing } from '@noble/post-quantum/hybrid.js';
import { ecdh, schnorr } from 'curve9767';
import { ed25519 as ourEd25519 } from 'curve9767/ed25519';
import { hpke } from 'curve9767/hpke';
import { type HybridKem, mlkem768Curve9767, mlkem768X25519 } from 'curve9767/hybrid';
import { x25519 as ourX25519 } from 'curve9767/montgomery';
import sodium from 'libsodium-wrappers-sumo';
import { AT_ONCE, type Lane, type Operation } from './lanes.ts';

/** One call does `count` operations. */
export type Runner = Partial<Record<Operation, () => unknown>> & { readonly count: number };

const message = crypto.getRandomValues(new Uint8Array(32));
/** Each seal has its own key, so the nonce can be constant. */
const NONCE = new Uint8Array(12);
const many = <T>(make: () => T): T[] => Array.from({ length: AT_ONCE }, make);

/** Both of our curves have the same calls. */
function single(exchanging: typeof ecdh, signing: typeof schnorr, kem: HybridKem<string>): Runner {
  const [own, peer, signer] = [exchanging.keygen(), exchanging.keygen(), signing.keygen()];
  const sign = (): Uint8Array => signing.sign(message, signer.secretKey);
  const [signature, box] = [sign(), hpke(exchanging)];
  const [hybridBox, hybridPeer] = [hpke(kem), kem.keygen()];
  return {
    count: 1,
    exchange: () => exchanging.getSharedSecret(own.secretKey, peer.publicKey),
    seal: () => box.seal(message, peer.publicKey),
    hybridSeal: () => hybridBox.seal(message, hybridPeer.publicKey),
    sign,
    verify: () => signing.verify(signature, message, signer.publicKey),
  };
}

function batch(): Runner {
  const [{ secretKey }, box] = [ecdh.keygen(), hpke(ecdh)];
  const peers = many(() => ecdh.keygen().publicKey);
  const hybridBox = hpke(mlkem768Curve9767);
  const hybridPeers = many(() => mlkem768Curve9767.keygen().publicKey);
  const signers = schnorr.keygenMany(AT_ONCE);
  const [messages, signingKeys] = [many(() => message), signers.map((keys) => keys.secretKey)];
  const signed = signers.map(({ secretKey, publicKey }) => ({
    signature: schnorr.sign(message, secretKey),
    message,
    publicKey,
  }));
  return {
    count: AT_ONCE,
    exchange: () => ecdh.getSharedSecrets(secretKey, peers),
    seal: () => box.sealMany(messages, peers),
    hybridSeal: () => hybridBox.sealMany(messages, hybridPeers),
    sign: () => schnorr.signMany(messages, signingKeys),
    verify: () => schnorr.verifyMany(signed),
  };
}

/** TypeScript's DOM types do not declare this method yet. */
interface SubtleKem {
  encapsulateKey(
    kem: string,
    publicKey: CryptoKey,
    cipher: string,
    isExtractable: boolean,
    usages: KeyUsage[],
  ): Promise<{ sharedKey: CryptoKey }>;
}

/** Rejects if this browser lacks X-Wing or ChaCha20-Poly1305. */
async function createWebCryptoHybridSeal(): Promise<() => Promise<unknown>> {
  const subtle = crypto.subtle as SubtleCrypto & SubtleKem;
  const [kem, cipher] = ['MLKEM768-X25519', 'ChaCha20-Poly1305'];
  const usages = ['encapsulateKey', 'decapsulateKey'] as never[];
  const { publicKey } = (await subtle.generateKey(kem, false, usages)) as CryptoKeyPair;
  async function sealMessage(): Promise<unknown> {
    const { sharedKey } = await subtle.encapsulateKey(kem, publicKey, cipher, false, ['encrypt']);
    return subtle.encrypt({ name: cipher, iv: NONCE }, sharedKey, message);
  }
  await sealMessage();
  return sealMessage;
}

async function webcrypto(): Promise<Runner> {
  const { subtle } = crypto;
  const generate = (name: string, ...uses: KeyUsage[]): Promise<CryptoKeyPair> =>
    subtle.generateKey(name, false, uses) as Promise<CryptoKeyPair>;
  const own = await generate('X25519', 'deriveBits');
  const peer = { name: 'X25519', public: (await generate('X25519', 'deriveBits')).publicKey };
  const signer = await generate('Ed25519', 'sign', 'verify');
  const sign = (): Promise<ArrayBuffer> => subtle.sign('Ed25519', signer.privateKey, message);
  const signature = await sign();
  const together = (start: () => Promise<unknown>) => (): unknown => Promise.all(many(start));
  const hybridSeal = await createWebCryptoHybridSeal().catch(() => undefined);
  return {
    count: AT_ONCE,
    exchange: together(() => subtle.deriveBits(peer, own.privateKey, 256)),
    ...(hybridSeal && { hybridSeal: together(hybridSeal) }),
    sign: together(sign),
    verify: together(() => subtle.verify('Ed25519', signer.publicKey, signature, message)),
  };
}

async function libsodium(): Promise<Runner> {
  await sodium.ready;
  const [own, peer] = [sodium.crypto_box_keypair(), sodium.crypto_box_keypair()];
  const hybridPeer = sodium.crypto_kem_xwing_keypair();
  const signer = sodium.crypto_sign_keypair();
  const sign = (): Uint8Array => sodium.crypto_sign_detached(message, signer.privateKey);
  const signature = sign();
  return {
    count: 1,
    exchange: () => sodium.crypto_scalarmult(own.privateKey, peer.publicKey),
    seal: () => sodium.crypto_box_seal(message, peer.publicKey),
    hybridSeal() {
      const { sharedSecret } = sodium.crypto_kem_xwing_enc(hybridPeer.publicKey);
      return sodium.crypto_aead_chacha20poly1305_ietf_encrypt(
        message,
        null,
        null,
        NONCE,
        sharedSecret,
      );
    },
    sign,
    verify: () => sodium.crypto_sign_verify_detached(signature, message, signer.publicKey),
  };
}

function noble(): Runner {
  const [own, peer, signer] = [x25519.keygen(), x25519.keygen(), ed25519.keygen()];
  const hybridPeer = nobleXWing.keygen();
  const sign = (): Uint8Array => ed25519.sign(message, signer.secretKey);
  const signature = sign();
  return {
    count: 1,
    exchange: () => x25519.getSharedSecret(own.secretKey, peer.publicKey),
    hybridSeal() {
      const { sharedSecret } = nobleXWing.encapsulate(hybridPeer.publicKey);
      return chacha20poly1305(sharedSecret, NONCE).encrypt(message);
    },
    sign,
    verify: () => ed25519.verify(signature, message, signer.publicKey),
  };
}

export const RUNNERS: Record<Lane, () => Runner | Promise<Runner>> = {
  batch,
  single: () => single(ecdh, schnorr, mlkem768Curve9767),
  standard: () => single(ourX25519 as never, ourEd25519 as never, mlkem768X25519),
  webcrypto,
  sodium: libsodium,
  noble,
};
