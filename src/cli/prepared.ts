/** The members of the C API's prepared keys, which the core computes. */
import * as native from '../generated/curve9767.ts';
import * as mlkem from '../generated/mlkem.ts';

export const TABLE_SIZES = {
  small: { combCount: native.SMALL_COMBS, getTables: native.getPreparedSmallTables },
  medium: { combCount: native.MEDIUM_COMBS, getTables: native.getPreparedMediumTables },
  large: { combCount: native.LARGE_COMBS, getTables: native.getPreparedLargeTables },
} as const;

export type TableSize = keyof typeof TABLE_SIZES;

/** Reads a member that is a `uint32_t` or an array of them. */
const readWords = (member: Uint8Array): number[] => [...new Uint32Array(member.slice().buffer)];

/** `publicKey` must be valid. */
export function prepareForC(publicKey: Uint8Array, size: TableSize) {
  const { combCount, getTables } = TABLE_SIZES[size];
  const prepared = native.prepareForC.call({ publicKey, combCount });
  const header = readWords(native.getPreparedHeader(prepared));
  const checksum = readWords(native.getPreparedChecksum(prepared));
  return { combCount, header, checksum, tables: getTables(prepared) };
}

/** The members of a `curve9767_hybrid_prepared_key` that precede `curve`. `publicKey` must be valid. */
export function prepareHybridForC(publicKey: Uint8Array) {
  const prepared = mlkem.prepareForC.call({ publicKey });
  const header = readWords(mlkem.getPreparedHeader(prepared));
  const checksum = readWords(mlkem.getPreparedChecksum(prepared));
  return { header, checksum, tables: mlkem.getPreparedTable(prepared) };
}
