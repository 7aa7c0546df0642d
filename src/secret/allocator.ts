/**
 * The allocator for secrets. A freed `ArrayBuffer` keeps its content, which `Buffer.allocUnsafe` can
 * expose. A resizable one has its own pages, which return to the operating system even when a
 * worker is terminated. The garbage collector moves neither.
 */
import { type Bytes, withAllocationCheck } from '../runtime/bytes.ts';

const SLAB_BYTES = 16384;
const CELL_ALIGNMENT = 8;
/** A pool keeps empty slabs up to this count, so that repeated batches map no new pages. */
const MAX_SPARE_SLABS = 8;
/** A longer secret gets a buffer of its own. */
export const MAX_CELL_BYTES = 2048;

/** The slabs of one cell size. */
interface Pool {
  current: Slab | undefined;
  /** The other slabs that have free cells. */
  readonly partial: Set<Slab>;
}

class Slab extends ArrayBuffer {
  readonly freeCells: Bytes[] = [];
  /** The length of the prefix that has been divided into cells. */
  dividedBytes = 0;
  allocatedCount = 0;
}

const pools: Pool[] = [];

const getPool = (length: number, isFreed = true): Pool =>
  (pools[2 * Math.ceil(length / CELL_ALIGNMENT) + +isFreed] ??= {
    current: undefined,
    partial: new Set(),
  });

const createSlab = (length: number): Slab =>
  withAllocationCheck(length, () => new Slab(length, { maxByteLength: length }));

/**
 * Returns `length` zeros. Cells that may never reach `freeSecret` have `isFreed` false, and separate
 * slabs that no pool retains once they are full.
 */
export function allocateSecret(length: number, isFreed: boolean): Bytes {
  if (length > MAX_CELL_BYTES) return new Uint8Array(createSlab(length), 0, length);
  const pool = getPool(length, isFreed);
  let slab = pool.current;
  const cellBytes = (length + CELL_ALIGNMENT - 1) & -CELL_ALIGNMENT;
  if (!slab || (!slab.freeCells.length && slab.dividedBytes + cellBytes > SLAB_BYTES)) {
    [slab = createSlab(SLAB_BYTES)] = pool.partial;
    pool.partial.delete(slab);
    pool.current = slab;
  }
  slab.allocatedCount++;
  const cell = slab.freeCells.pop();
  if (cell) return cell.length === length ? cell : new Uint8Array(slab, cell.byteOffset, length);
  slab.dividedBytes += cellBytes;
  return new Uint8Array(slab, slab.dividedBytes - cellBytes, length);
}

/** Makes a wiped result of `allocateSecret` available again. */
export function freeSecret(cell: Bytes): void {
  if (cell.length > MAX_CELL_BYTES) return;
  const slab = cell.buffer as Slab;
  const pool = getPool(cell.length);
  slab.freeCells.push(cell);
  slab.allocatedCount--;
  if (slab === pool.current) return;
  if (slab.allocatedCount || pool.partial.size <= MAX_SPARE_SLABS) pool.partial.add(slab);
  else pool.partial.delete(slab);
}
