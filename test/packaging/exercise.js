/** What every packaging test runs, wherever it is: some work with each entry. */
export async function exercise({ curve9767, ...others }) {
  const {
    'curve9767/hpke': sealing,
    'curve9767/noise': sessions,
    'curve9767/sha256': hashing,
    'curve9767/aead': symmetric,
    'curve9767/age': { age },
    'curve9767/hybrid': hybrids,
    'curve9767/noble': noble,
    'curve9767/oprf': { voprf },
    'curve9767/frost': { frost },
    'curve9767/image': { image },
    ...subpaths
  } = others;
  const { backend, bytesToHex, ecdh, schnorr } = curve9767;
  const seed = (byte) => new Uint8Array(32).fill(byte);
  const [alice, bob, signer] = [
    ecdh.keygen(seed(1)),
    ecdh.keygen(seed(2)),
    schnorr.keygen(seed(3)),
  ];
  const signature = schnorr.sign(seed(4), signer.secretKey);
  const results = {
    keys: [
      bytesToHex(ecdh.deriveKey(alice.secretKey, bob.publicKey, { info: 'test' })),
      bytesToHex(await ecdh.deriveKeyAsync(bob.secretKey, alice.publicKey, { info: 'test' })),
    ],
    signature: bytesToHex(signature),
    verified: [4, 5].map((byte) => schnorr.verify(signature, seed(byte), signer.publicKey)),
    agreed: {},
  };
  const [errorClasses, keyClasses] = [new Set(), new Set()];
  for (const [entry, exports] of Object.entries({ curve9767, ...subpaths })) {
    const curves = Object.values(exports).filter((value) => value.getSharedSecret);
    errorClasses.add(exports.Curve9767Error);
    for (const curve of curves) keyClasses.add(curve.keygen().secretKey.constructor);
    const agrees = (curve) => {
      const [a, b] = [curve.keygen(), curve.keygen()];
      const secret = (own, peer) =>
        bytesToHex(curve.getSharedSecret(own.secretKey, peer.publicKey));
      return secret(a, b) === secret(b, a) && secret(a, b) !== secret(a, a);
    };
    const signs = ({ keygen, sign, verify, prepare }) => {
      const { secretKey, publicKey } = keygen();
      const made = sign(seed(4), secretKey);
      return verify(made, seed(4), prepare(publicKey)) && !verify(made, seed(5), publicKey);
    };
    const signers = Object.values(exports).filter((value) => value.sign);
    results.agreed[entry] =
      curves.length + signers.length > 0 && curves.every(agrees) && signers.every(signs);
  }
  const { ed25519 } = subpaths['curve9767/ed25519'];
  const pair = ed25519.importKey(ed25519.keygen(seed(3)).secretKey.export({ format: 'pem' }));
  results.agreed['curve9767/noble'] =
    ed25519.verify(noble.ed25519.sign(seed(4), seed(3)), seed(4), pair.publicKey) &&
    [noble.x25519, noble.x448].every((curve) => curve.keygen().publicKey.some(Boolean));
  const evaluator = voprf.keygen();
  const request = voprf.blind(seed(4), { publicKey: evaluator.publicKey });
  const output = request.finalize(
    await voprf.blindEvaluateAsync(evaluator.secretKey, request.blinded),
  );
  results.agreed['curve9767/oprf'] =
    bytesToHex(output) === bytesToHex(voprf.evaluate(evaluator.secretKey, seed(4)));
  const { group, shares } = frost.deal({ threshold: 2, count: 2, secretKey: signer.secretKey });
  const rounds = shares.map(frost.commit);
  const commitments = rounds.map((round) => round.commitment);
  const parts = rounds.map((round) => round.sign(seed(4), commitments));
  const joint = frost.aggregate(group, seed(4), commitments, parts);
  results.agreed['curve9767/frost'] = schnorr.verify(joint, seed(4), signer.publicKey);
  const update = image.sign(seed(4), signer.secretKey, { product: 'test', version: 2 });
  results.agreed['curve9767/image'] =
    image.verify(update, { publicKeys: [signer.publicKey] }).version === 2;
  const box = sealing.hpke(ecdh);
  const sealed = await box.sealAsync(seed(4), ecdh.prepare(bob.publicKey));
  const protocol = sessions.noise(subpaths['curve9767/montgomery'].x25519);
  const [client, server] = [protocol.initiator('NN'), protocol.responder('NN')];
  server.read(client.write());
  await client.readAsync(server.write());
  const sharedKey = symmetric.aead.importKey(hashing.hkdf(seed(5)));
  const passed = [
    symmetric.aead.decrypt(symmetric.aead.encrypt(seed(4), sharedKey), sharedKey),
    box.open(sealed, bob.secretKey),
    server.transport().decrypt(client.transport().encrypt(seed(4))),
  ];
  for (const kem of [hybrids.mlkem768X25519, hybrids.mlkem768Curve9767]) {
    const { secretKey, publicKey } = kem.keygen(seed(6));
    const hybridBox = sealing.hpke(kem);
    passed.push(await hybridBox.openAsync(hybridBox.seal(seed(4), publicKey), secretKey));
  }
  const files = age(ecdh);
  const credentials = { identities: [bob.secretKey], passphrase: 'test' };
  for (const options of [
    { recipients: [ecdh.exportPublicKey(bob.publicKey)] },
    { passphrase: 'test', workFactor: 10 },
  ])
    passed.push(await files.decrypt(await files.encrypt(seed(4), options), credentials));
  // jsdom has no web streams.
  if (typeof TransformStream === 'function') {
    const [one, two] = [new TransformStream(), new TransformStream()];
    const [near, far] = await Promise.all([
      protocol.connect({ readable: one.readable, writable: two.writable }, 'NN'),
      protocol.accept({ readable: two.readable, writable: one.writable }, 'NN'),
    ]);
    const stream = box.sealStream(bob.publicKey);
    const writer = stream.writable.getWriter();
    const opened = far.readable.pipeThrough(box.openStream(bob.secretKey)).getReader().read();
    await Promise.all([
      writer.write(seed(4)),
      writer.close(),
      stream.readable.pipeTo(near.writable),
    ]);
    passed.push((await opened).value);
  }
  results.digests = [...new Set(passed.map((bytes) => bytesToHex(hashing.sha256(bytes))))];
  for (const entry of [sealing, sessions, hashing, symmetric])
    errorClasses.add(entry.Curve9767Error);
  results.classes = { errors: errorClasses.size, keys: keyClasses.size };
  return { ...backend(), results };
}
