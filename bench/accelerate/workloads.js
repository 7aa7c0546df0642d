// @ts-nocheck: these packages are installed by `npm run tools -- dependents`, outside the checkout.
/**
 * Typical calls of nine unmodified packages, on local data. Each function returns named calls, whose
 * results depend only on their argument. A copy of this file runs in a project that has the packages.
 */
const createBytes = (length, salt) => Uint8Array.from({ length }, (_, i) => 31 * i + salt + 1);
const seed = createBytes(32, 0);
const message = createBytes(100, 1);

export const PACKAGES = {
  async 'did-jwt'() {
    const { createJWS, verifyJWS, EdDSASigner, bytesToBase58, x25519Decrypter, ...jose } =
      await import('did-jwt');
    const { ed25519, x25519 } = await import('@noble/curves/ed25519.js');
    const signer = EdDSASigner(seed);
    const sign = (i) => createJWS({ sub: 'did:example:1', iat: i }, signer, { alg: 'EdDSA' });
    const token = await sign(0);
    const publicKeyBase58 = bytesToBase58(ed25519.getPublicKey(seed));
    const method = { id: 'key', type: 'Ed25519VerificationKey2018', publicKeyBase58 };
    const encrypter = jose.x25519Encrypter(x25519.getPublicKey(seed));
    const encrypted = await jose.createJWE(message, [encrypter]);
    return {
      'EdDSA signing': sign,
      'EdDSA verification': () => verifyJWS(token, method),
      'JWE decryption': () => jose.decryptJWE(encrypted, x25519Decrypter(seed)),
    };
  },

  async '@solana/web3.js'() {
    const { Keypair, PublicKey, SystemProgram, Transaction } = await import('@solana/web3.js');
    const keys = Keypair.fromSeed(seed);
    const { publicKey } = keys;
    function signTransfer(lamports) {
      const transfer = SystemProgram.transfer({
        fromPubkey: publicKey,
        toPubkey: publicKey,
        lamports,
      });
      const recentBlockhash = publicKey.toBase58();
      const transaction = new Transaction({ recentBlockhash }).add(transfer);
      transaction.sign(keys);
      return transaction.serialize();
    }
    return {
      'sign and serialize a transfer': signTransfer,
      'derive a program address': (i) =>
        PublicKey.findProgramAddressSync([createBytes(8, i)], publicKey)[0].toBase58(),
    };
  },

  async '@stellar/stellar-base'() {
    const { Keypair } = await import('@stellar/stellar-base');
    const keys = Keypair.fromRawEd25519Seed(Buffer.from(seed));
    const signature = keys.sign(Buffer.from(message));
    return {
      sign: (i) => keys.sign(Buffer.from(createBytes(100, i))),
      verify: (i) => keys.verify(Buffer.from(i === 1 ? seed : message), signature),
    };
  },

  async '@near-js/crypto'() {
    const { KeyPairEd25519 } = await import('@near-js/crypto');
    const keys = new KeyPairEd25519('4vJ9JU1bJJE96FWSJKvHsmmFADCg4gpZQff4P3bkLKi');
    const { signature } = keys.sign(message);
    return {
      sign: (i) => keys.sign(createBytes(100, i)).signature,
      verify: (i) => keys.verify(i === 1 ? seed : message, signature),
    };
  },

  async '@mysten/sui'() {
    const { Ed25519Keypair } = await import('@mysten/sui/keypairs/ed25519');
    const keys = Ed25519Keypair.fromSecretKey(seed);
    const { signature } = await keys.signPersonalMessage(message);
    return {
      'sign a message': (i) => keys.signPersonalMessage(createBytes(100, i)),
      'verify a message': (i) =>
        keys.getPublicKey().verifyPersonalMessage(i === 1 ? seed : message, signature),
    };
  },

  async '@polkadot/util-crypto'() {
    const library = await import('@polkadot/util-crypto');
    await library.cryptoWaitReady();
    const keys = library.ed25519PairFromSeed(seed);
    return {
      'sign, on its WebAssembly': (i) => library.ed25519Sign(createBytes(100, i), keys),
      'sign, with onlyJs': (i) => library.ed25519Sign(createBytes(100, i), keys, true),
    };
  },

  async 'micro-key-producer'() {
    const ssh = await import('micro-key-producer/ssh.js');
    const { HDKey } = await import('micro-key-producer/slip10.js');
    return {
      'generate an SSH key': (i) => ssh.getKeys(createBytes(32, i), 'comment', createBytes(4, 0)),
      'derive a SLIP-10 key': (i) => HDKey.fromMasterSeed(seed).derive(`m/44'/${i}'`).publicKey,
    };
  },

  async algosdk() {
    const algosdk = await import('algosdk');
    const { addr, sk } = algosdk.mnemonicToSecretKey(algosdk.mnemonicFromSeed(seed));
    const signature = algosdk.signBytes(message, sk);
    const suggestedParams = { fee: 1000, minFee: 1000, flatFee: true, firstValid: 1, lastValid: 9 };
    const payment = { sender: addr, receiver: addr, suggestedParams };
    return {
      'sign a payment': (amount) =>
        algosdk.makePaymentTxnWithSuggestedParamsFromObject({ ...payment, amount }).signTxn(sk),
      verify: (i) => algosdk.verifyBytes(i === 1 ? seed : message, signature, addr),
    };
  },

  async 'nkeys.js'() {
    const { fromPublic, fromSeed } = await import('nkeys.js');
    // The user seed whose 32 bytes are all 1.
    const text = 'SUAACAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAIBAEAQCAN7EY';
    const keys = fromSeed(new TextEncoder().encode(text));
    const verifier = fromPublic(keys.getPublicKey());
    const signature = keys.sign(message);
    return {
      sign: (i) => keys.sign(createBytes(100, i)),
      verify: (i) => verifier.verify(i === 1 ? seed : message, signature),
    };
  },
};
