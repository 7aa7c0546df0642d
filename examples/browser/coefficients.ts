export const PRIME = 9767;

/** The 19 coefficients of an encoded point's x, as docs/formats.md packs them. */
export function coefficientsOf(point: Uint8Array): number[] {
  const view = new DataView(point.buffer, point.byteOffset, point.length);
  const coefficients: number[] = [];
  for (let at = 0; at < 30; at += 5) {
    const group = view.getUint32(at, true) + view.getUint8(at + 4) * 2 ** 32;
    const digit = (weight: number, base: number): number => Math.floor(group / weight) % base;
    for (const i of [0, 1, 2]) {
      coefficients.push(digit(2048 ** i, 2048) + 2048 * digit(2 ** 33 * 5 ** i, 5));
    }
  }
  return [...coefficients, view.getUint16(30, true) & 0x3fff];
}
