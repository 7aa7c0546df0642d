//! curve25519-dalek as a JavaScript user would wrap it for speed: keys stay parsed in WebAssembly,
//! and results go into the caller's buffers.
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use ed25519_dalek::{Signature, Signer, SigningKey, Verifier, VerifyingKey};
use std::hint::black_box;
use std::iter::repeat_n;
use wasm_bindgen::prelude::*;
use x25519_dalek::{PublicKey, StaticSecret};

fn array<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes.try_into().expect("wrong length")
}

#[wasm_bindgen]
pub struct Keys {
    exchange: StaticSecret,
    signing: SigningKey,
}

#[wasm_bindgen]
impl Keys {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: &[u8]) -> Keys {
        Keys {
            exchange: StaticSecret::from(array::<32>(seed)),
            signing: SigningKey::from_bytes(&array(seed)),
        }
    }

    pub fn exchange(&self, peer: &[u8], out: &mut [u8]) {
        let peer = PublicKey::from(array::<32>(peer));
        out.copy_from_slice(self.exchange.diffie_hellman(&peer).as_bytes());
    }

    pub fn sign(&self, message: &[u8], out: &mut [u8]) {
        out.copy_from_slice(&self.signing.sign(message).to_bytes());
    }
}

#[wasm_bindgen]
pub fn keygen(seed: &[u8], out: &mut [u8]) {
    out.copy_from_slice(SigningKey::from_bytes(&array(seed)).verifying_key().as_bytes());
}

#[wasm_bindgen]
pub fn verify(signature: &[u8], message: &[u8], public_key: &[u8]) -> bool {
    let signature = Signature::from_bytes(&array(signature));
    VerifyingKey::from_bytes(&array(public_key)).is_ok_and(|key| key.verify(message, &signature).is_ok())
}

/// The point is not encoded, as `hashToCurve` does not encode its own.
#[wasm_bindgen]
pub fn ristretto_from_hash(hash: &[u8]) {
    black_box(RistrettoPoint::from_uniform_bytes(&array(hash)));
}

#[wasm_bindgen]
pub fn ristretto_decode(bytes: &[u8]) -> bool {
    black_box(CompressedRistretto(array(bytes)).decompress()).is_some()
}

/// `verify_batch` over concatenated 64-byte signatures, 32-byte messages and 32-byte public keys.
/// As in `verify`, decoding the keys is part of the call. A run of equal keys is decoded once.
#[wasm_bindgen]
pub fn verify_batch(signatures: &[u8], messages: &[u8], public_keys: &[u8]) -> bool {
    let signatures: Vec<_> = signatures.as_chunks().0.iter().map(Signature::from_bytes).collect();
    let messages: Vec<_> = messages.chunks(32).collect();
    let mut keys = Vec::with_capacity(signatures.len());
    for run in public_keys.as_chunks().0.chunk_by(PartialEq::eq) {
        let Ok(key) = VerifyingKey::from_bytes(&run[0]) else {
            return false;
        };
        keys.extend(repeat_n(key, run.len()));
    }
    ed25519_dalek::verify_batch(&messages, &signatures, &keys).is_ok()
}

#[wasm_bindgen]
pub fn compute_x25519_key(secret: &[u8], out: &mut [u8]) {
    out.copy_from_slice(PublicKey::from(&StaticSecret::from(array::<32>(secret))).as_bytes());
}

#[wasm_bindgen]
pub fn compute_x25519_secret(secret: &[u8], peer: &[u8], out: &mut [u8]) {
    out.copy_from_slice(&x25519_dalek::x25519(array(secret), array(peer)));
}
