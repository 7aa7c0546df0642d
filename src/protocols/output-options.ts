export interface OutputOptions<Memory extends ArrayBufferLike = ArrayBuffer> {
  /**
   * The array that receives the result, at least as long as it. The call returns `output` if the
   * length is exact, and otherwise a view of its start. It may overlap the other arguments. For
   * decryption it must not be in a `SharedArrayBuffer`, and a failure leaves no plaintext in it.
   *
   * Bytes past the result are not written, and a rejected `output` does not advance a sequence
   * number. A long input that overlaps `output` is first copied if it starts before `output`. For a
   * datagram's `encrypt` that boundary is offset 8 of `output`, and for `aead.encrypt` offset 24.
   * A long `aad` that overlaps `output` is always copied.
   */
  readonly output?: Uint8Array<Memory> | undefined;
}
