/** Searches all the memory that a child process has written: heaps, modules and every stack. */
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';

const PAGE = 4096;
const WINDOW = 8;
const MOST_PAGES = 256;
const memory = Buffer.alloc(MOST_PAGES * PAGE);
const words = new Uint32Array(memory.buffer);

/** Calls `visit(address, size, name)` with each run of pages in use, read into `memory`. */
function visitPages(pid, visit) {
  const [contents, pagemap] = ['mem', 'pagemap'].map((file) => openSync(`/proc/${pid}/${file}`));
  const maps = readFileSync(`/proc/${pid}/maps`, 'utf8');
  for (const [, from, to, name] of maps.matchAll(/^(\w+)-(\w+) rw.p(?: \S+){3} *(.*)$/gm)) {
    const [first, end] = [from, to].map((digits) => Number.parseInt(digits, 16) / PAGE);
    const entries = Buffer.alloc(8 * (end - first));
    readSync(pagemap, entries, 0, entries.length, 8 * first);
    const inUse = (page) => entries[8 * (page - first) + 7] >= 0x40; // resident or swapped out
    for (let page = first, count = 0; page < end; page += count || 1) {
      for (count = 0; count < MOST_PAGES && inUse(page + count);) count++;
      if (!count) continue;
      visit(page * PAGE, readSync(contents, memory, 0, count * PAGE, page * PAGE), name);
    }
  }
  for (const file of [contents, pagemap]) closeSync(file);
}

/** For each of `secrets`, where its copies lie. Any 15 bytes in a row count as a copy. */
export function findCopies(pid, secrets) {
  const windows = new Map();
  const likely = new Uint8Array(2 ** 20);
  const copies = secrets.map((bytes) => {
    const [secret, places] = [Buffer.from(bytes), new Map()];
    for (let at = 0; at + WINDOW <= secret.length; at++) {
      windows.set(secret.readBigUInt64LE(at), { at, places });
      likely[secret.readUInt32LE(at) % likely.length] = 1;
    }
    return places;
  });
  visitPages(pid, (address, size, name) => {
    for (let at = 0; at < size; at += WINDOW) {
      const found = likely[words[at >> 2] & 0xfffff] && windows.get(memory.readBigUInt64LE(at));
      if (found) found.places.set(address + at - found.at, name || 'anonymous memory');
    }
  });
  return copies.map((places) => [...places.values()]);
}
