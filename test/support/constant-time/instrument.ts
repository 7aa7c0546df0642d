/**
 * Traces a WebAssembly module. Every condition of a branch or a select, every address and every
 * operand of a division goes into a checksum, which the new module exports.
 */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { needTool } from '../../../scripts/toolchain.ts';
import { run } from '../native/build.ts';

const TYPES = ['i32', 'i64', 'f64', 'v128'];

/** Each $note gives its argument back. */
const ADDITIONS = `
  (global $checksum (export "checksum") (mut i64) (i64.const 0))
  (global $second (mut i32) (i32.const 0))
  ${TYPES.map((type) => `(global $top.${type} (mut ${type}) (${type}.const ${type === 'v128' ? 'i64x2 0 ' : ''}0))`).join('')}
  (func $note.i64 (param i64) (result i64)
    (global.set $checksum (i64.rotl (i64.mul (i64.add (global.get $checksum) (local.get 0))
      (i64.const 0x9e3779b97f4a7c15)) (i64.const 29)))
    (local.get 0))
  (func $note.i32 (param i32) (result i32)
    (i32.wrap_i64 (call $note.i64 (i64.extend_i32_u (local.get 0)))))
  (func $note.condition (param i32) (result i32)
    (call $note.i32 (i32.ne (local.get 0) (i32.const 0))))`;

const NOTE = 'call $note.i32';
const under = (type, inner) => `global.set $top.${type} ${inner} global.get $top.${type}`;

function notesFor(instruction) {
  const [type, action = ''] = instruction.split('.');
  if (/^(if|br_if|select)$/.test(instruction)) return 'call $note.condition';
  if (/^(br_table|call_indirect)$/.test(instruction)) return NOTE;
  if (/^store|_lane$/.test(action) && /^(load|store)/.test(action)) return under(type, NOTE);
  if (/^load/.test(action)) return NOTE;
  if (/^(div|rem)/.test(action)) return `call $note.${type} ${under(type, `call $note.${type}`)}`;
  if (!/^memory\.(copy|fill)/.test(instruction)) return '';
  return `${NOTE} ${under('i32', `${NOTE} global.set $second ${NOTE} global.get $second`)}`;
}

export async function instrument(name, module) {
  const tool = (program) => `${needTool('binaryen')}/node_modules/binaryen/bin/${program}`;
  const path = `.cache/native/${name}.traced`;
  const features = ['--all-features', '--disable-gc', '--disable-compact-imports'];
  mkdirSync('.cache/native', { recursive: true });
  writeFileSync(path, module);
  const flat = await run([tool('wasm-opt'), ...features, '--print-stack-ir', path]);
  const traced = flat.replace(/^ +([a-z][\w.]*)/gm, (line, first) => ` ${notesFor(first)}${line}`);
  writeFileSync(
    `${path}.wat`,
    traced.replace(/\)\s*$/, () => `${ADDITIONS})`),
  );
  await run([tool('wasm-as'), ...features, `${path}.wat`, '-o', path]);
  return readFileSync(path);
}
