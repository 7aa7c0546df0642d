import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  checkLinkage,
  compiler,
  linkImage,
  publicFunctions,
} from '../../native/firmware/toolchain.ts';
import { hostSources, library } from '../../native/gen/modules.ts';
import { describeWith } from '../support/needs.ts';
import { output, ROOT } from '../support/project.ts';
import { PROTOCOLS } from './support/secret-calls.ts';

const OUT = '.cache/m0/build';
const PAPER_FLASH = 30_676;
const npm = (script, ...args) => output(ROOT, ['npm', 'run', '--silent', script, '--', ...args]);

describeWith({ 'gcc-arm-none-eabi': compiler }, 'the firmware build', () => {
  test.each([
    ['long long f(long long a, long long b) { return a * b; }', 'calls __aeabi_lmul'],
    ['unsigned f(unsigned a, unsigned b) { return a / b; }', 'calls __aeabi_uidiv'],
    ['void *malloc(unsigned); void *f(void) { return malloc(1); }', 'calls malloc'],
    ['static int count; int f(void) { return count++; }', 'has the writable global count'],
  ])('refuses %s', (source, fault) => {
    mkdirSync(OUT, { recursive: true });
    writeFileSync(`${OUT}/fault.c`, source);
    execFileSync(compiler, ['-mcpu=cortex-m0plus', '-c', 'fault.c'], { cwd: OUT });
    expect(() => checkLinkage(`${OUT}/fault.o`)).toThrow(fault);
  });

  test("refuses each of the hosts' sources, and says where those to compile are listed", () => {
    const files = hostSources(library).filter((file) => file.endsWith('.c'));
    expect(files.length).toBeGreaterThan(10);
    for (const cpu of ['cortex-m0plus', 'cortex-a7']) {
      for (const file of files) {
        const { stderr } = spawnSync(compiler, [`-mcpu=${cpu}`, '-O2', '-E', '-o/dev/null', file]);
        expect(String(stderr), file).toMatch(/#error.*sources\.cmake lists/);
      }
    }
  });

  test("the small table fits every primitive in less than the paper's flash, and the rest drops out", async () => {
    await npm('build:m0', '--table', 'small', '--out', OUT);
    const link = (keep) => linkImage(`${OUT}/a.elf`, { inputs: [`${OUT}/libcurve9767.a`], keep });
    const ofThePaper = publicFunctions().filter(
      (name) =>
        !PROTOCOLS.test(name) && !/prepare|sha256|hmac|hkdf|aead|image|rng|status/.test(name),
    );
    expect(link(ofThePaper).bytes.length).toBeLessThan(PAPER_FLASH);
    const exchanging = [...link(['curve9767_ecdh_load', 'curve9767_ecdh']).symbols.keys()];
    expect(exchanging).toContain('c9767_product');
    expect(
      exchanging.filter(
        (name) => /base_table|sign|verify|icart/.test(name) && !/signed/.test(name),
      ),
    ).toEqual([]);
    expect(link(['curve9767_sha3_256']).symbols.has('c9767_product')).toBe(false);
  });

  test('the benchmark prints JSON alone, within the budgets', async () => {
    const { cycles, sealing, session, bootloader, application, hybrid, ...memory } = JSON.parse(
      await npm('bench:m0', '--json'),
    );
    const budgets = {
      ecdh: 3_900_000,
      keygen: 900_000,
      sign: 1_000_000,
      verify: 3_400_000,
      hashToCurve: 170_000,
      flash: 36_864,
      stack: 3_072,
    };
    const forSealing = {
      seal: 2_050_000,
      ecdh: 950_000,
      sha256Byte: 75,
      cipherByte: 110,
      flash: 38_000,
      stack: 3_000,
    };
    for (const [figures, limits] of [
      [{ ...cycles, ...memory }, budgets],
      [sealing, forSealing],
      [session, { cycles: 5_900_000, flash: 48_000, stack: 3_000 }],
      [bootloader, { flash: 25_000, cycles: 4_300_000, stack: 3_000 }],
      [application, { flash: 33_000, cycles: 5_000_000, stack: 3_000 }],
      [hybrid.seal_prepared, { flash: 56_000, cycles: 3_000_000, stack: 6_000 }],
    ]) {
      expect(Object.keys(figures)).toEqual(Object.keys(limits));
      for (const [name, most] of Object.entries(limits)) {
        expect(figures[name], name).toBeLessThanOrEqual(most);
        expect(figures[name], name).toBeGreaterThan(most / 2);
      }
    }
  });
});
