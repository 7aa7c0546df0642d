/**
 * Traces x86-64 machine code at nearly its own speed. It makes a copy of a program's code in which
 * every branch taken, every address used and every operand of a division goes into a checksum.
 */
import { writeFileSync } from 'node:fs';
import { build, run } from '../native/build.ts';

/** Where trace.c maps the copy. Its first word is the checksum, and its entry is a page on. */
const SHADOW_AT = 0x10000000;

/** Adds a value to the checksum. `load` puts it in %rax. No register and no flag changes. */
const note = (load) => `
  mov %rax, saved; ${load}; mov %rcx, saved + 8
  mov checksum, %rcx; crc32 %rax, %rcx; mov %rcx, checksum
  mov saved, %rax; mov saved + 8, %rcx`;
const noteRegisters = (...names) => names.map((name) => note(`mov %${name}, %rax`)).join('');

const MEMORY = /(?:-?0x[0-9a-f]+)?\([^)]*\)/;

const WORDS = { x: 2, y: 4, z: 8 };

function noteVector([, name, width, number]) {
  const store = width === 'z' || number > 15 ? 'vmovdqu64' : 'vmovdqu';
  const words = Array.from({ length: WORDS[width] }, (_, i) => note(`mov vector + ${8 * i}, %rax`));
  return `${store} ${name}, vector${words.join('')}`;
}

const ELEMENT_BYTES = { 64: 8, q: 8, 32: 4, d: 4, 16: 2, w: 2 };

/** The bits of a mask that the instruction uses. The rest may be left over from anything. */
function noteMask(mask, text) {
  const [, suffix] = text.match(/^v\w*?(64|32|16|q|(?<!p)d|w) /) ?? [];
  const width = ['z', 'y', 'x'].find((letter) => text.includes(`%${letter}mm`));
  const lanes = (8 * WORDS[width]) / (ELEMENT_BYTES[suffix] ?? 1);
  return note(`kmovq ${mask}, %rax; pext ones${lanes}, %rax, %rax`);
}

const NARROW_DIVISORS = [
  [/^i?div(l| +%(e..|r\d+d)$)/, 'mov', '%eax'],
  [/^i?div(b| +%(..?l|r\d+b)$)/, 'movzbl', '%eax'],
  [/^i?div(w| +%([a-d]x|[sd]i|bp|r\d+w)$)/, 'movzwl', '%eax'],
];

function notesFor(text) {
  // A gather or scatter of AVX-512 takes its addresses from a base, a vector and a mask.
  const [, base, index, lanes] = text.match(/\((%\w+)?,(%.mm\d+),\d\).*\{(%k\d)\}/) ?? [];
  if (index) {
    const ofBase = base ? note(`mov ${base}, %rax`) : '';
    return `${noteVector(index.match(/(%(.)mm(\d+))/))}${noteMask(lanes, text)}${ofBase}`;
  }
  if (/gather|scatter|maskmov|xlat|\([^)]*mm\d|\bbt[crs]?\w? +%.*\(/.test(text)) {
    throw new Error(`the tracer cannot tell which addresses this uses: ${text}`);
  }
  if (/^(lea|(cs |data16 )*nop)/.test(text)) return '';
  if (/%es:\(%rdi\)/.test(text)) {
    const counted = text.startsWith('rep') ? ['rcx'] : [];
    return noteRegisters('rdi', ...counted, ...(text.includes('(%rsi)') ? ['rsi'] : []));
  }
  const [memory] = text.match(MEMORY) ?? [];
  const [, mask] = (memory && text.match(/\{(%k\d)\}/)) || [];
  // The operands of a division would show in its time.
  const [, divisor] = text.match(/^i?div\w? +(\S+)/) ?? [];
  const [, move, to] = NARROW_DIVISORS.find(([form]) => form.test(text)) ?? [0, 'mov', '%rax'];
  return [
    memory && note(`lea ${memory}, %rax`),
    mask && noteMask(mask, text),
    divisor && noteRegisters('rax', 'rdx') + note(`${move} ${divisor}, ${to}`),
  ]
    .filter(Boolean)
    .join('');
}

function copyOf({ address, bytes, text }, [first, end]) {
  const [, jump, digits] = text.match(/^(?:bnd )?(j\w+|call) +([0-9a-f]+) </) ?? [];
  if (jump) {
    const target = Number.parseInt(digits, 16);
    // Only memcpy and its like lie outside. Their arguments decide all that they do.
    if (target < first || target >= end) {
      return `${noteRegisters('rdi', 'rsi', 'rdx')}; ${jump} ${target}`;
    }
    const here = (offset) => note(`mov $${address + offset}, %eax`);
    return `${here(0)}; ${jump} at${target}; ${here(1)}`;
  }
  // An address relative to the instruction becomes the absolute one in objdump's comment.
  const [, absolute] = text.match(/\(%rip\).*# ([0-9a-f]+)/) ?? [];
  const moved = absolute && text.replace(/-?0x[0-9a-f]+\(%rip\)/, `0x${absolute}`).split('#')[0];
  const [, indirect, operand] = (moved ?? text).match(/^(?:notrack )?(jmp|call) +\*(\S+)/) ?? [];
  if (indirect) {
    return `${note(`mov ${operand}, %rax`)}
      mov ${operand}, %rax; movl copies - 4 * ${first}(, %rax, 4), %eax; mov %rax, target
      mov saved, %rax; ${indirect} *target`;
  }
  return `${notesFor(moved ?? text)}\n${moved ?? `.byte 0x${bytes.replaceAll(' ', ', 0x')}`}`;
}

/** Gives the file with the copy of `program`, which must be linked at a fixed address. */
async function shadowOf(program, entry) {
  const listing = await run(['objdump', '-d', '-j', '.text', '--insn-width=16', program]);
  const instructions = [...listing.matchAll(/^ +([0-9a-f]+):\t(.+?) *\t(.+)$/gm)].map(
    ([, digits, bytes, text]) => ({ address: Number.parseInt(digits, 16), bytes, text }),
  );
  const range = [instructions[0].address, instructions.at(-1).address + 1];
  const start = Number.parseInt(listing.match(`([0-9a-f]+) <${entry}>:`)[1], 16);
  const source = [
    `checksum: .quad 0; saved: .quad 0, 0; target: .quad 0; vector: .zero 64; .balign 4096; jmp at${start}`,
    ...instructions.map((one) => `at${one.address}: ${copyOf(one, range)}`),
    ...[2, 4, 8, 16, 32, 64].map((n) => `ones${n}: .quad ${2n ** BigInt(n) - 1n}`),
    'copies:',
    ...instructions.map(
      ({ address }) => `.org copies + ${4 * (address - range[0])}; .long at${address}`,
    ),
  ];
  const path = `${program}.shadow`;
  writeFileSync(`${path}.s`, `${source.join('\n')}\n`);
  await run(['as', '--no-warn', `${path}.s`, '-o', `${path}.o`]);
  const at = SHADOW_AT.toString(16);
  await run(['ld', '--oformat=binary', `-Ttext=${at}`, `-e0x${at}`, `${path}.o`, '-o', path]);
  return path;
}

/** The command that runs trace.c on a build of a core. */
export async function traceProgram(options) {
  const mainFlags = ['-no-pie', `-DSHADOW_AT=${SHADOW_AT}`];
  const [program] = await build('test/support/constant-time/trace.c', {
    ...options,
    compiler: 'gcc',
    mainFlags,
  });
  return ['env', `SHADOW=${await shadowOf(program, 'c9767_run_call_buffer')}`, program];
}
