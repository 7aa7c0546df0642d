/**
 * A binding passes a call in a call buffer: a header of 32-bit words, then one record for each item.
 * A record holds the inputs, the output, one byte that is 1 if the item was valid, and the item's data,
 * and is padded to a multiple of RECORD_ALIGNMENT. Data may be passed as an external buffer instead,
 * which all items share. So may the LONG_OUTPUT of a call with one item.
 */
import { ANY_LENGTH, LONG_OUTPUT } from './manifest.ts';

/** Numbers that the C and the TypeScript of every module share. */
export const constants = {
  HEADER_OPERATION: 0,
  HEADER_COUNT: 1,
  HEADER_OPTION: 2,
  HEADER_OUTPUT: 3,
  HEADER_BACKEND: 4,
  /** One word for each data parameter: its length in a record. */
  HEADER_DATA_LENGTHS: 5,
  HEADER_BYTES: 32,
  RECORD_ALIGNMENT: 8,
  CALL_BUFFER_BYTES: 768 * 1024,
  MAX_INPUTS: 3,
  MAX_DATA: 2,
  ANY_LENGTH,
  LONG_OUTPUT,
  PAD_SHA3: 0x06,
  PAD_SHAKE: 0x1f,
} as const;
