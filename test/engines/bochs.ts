/** Runs programs in a Linux guest on Bochs's Ice Lake, which has AVX-512 with VNNI and IFMA. */
import { globSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { findProgram } from '../../scripts/programs.ts';
import { findTool } from '../../scripts/toolchain.ts';
import { run } from '../support/native/run.ts';
import { debianProgram, pinnedTools } from '../support/tools.ts';
import { scratch } from './programs.ts';

export const BOCHS_TIMEOUT_SECONDS = 1200;

const PACKAGES = '$(cat .ci/setup/bochs.packages)';

export const bochsNeeds = {
  ...debianProgram('bochs-bin', PACKAGES),
  ...debianProgram('busybox', PACKAGES),
  ...debianProgram('cpio', PACKAGES),
  ...debianProgram('xorriso', PACKAGES),
  ...pinnedTools('linux-kernel'),
};

/** `clearcpuid` lists the features with which Linux does not boot in Bochs 2.7. */
const KERNEL_OPTIONS = [
  ...['console=ttyS0,115200', 'quiet', 'mitigations=off', 'nokaslr', 'cryptomgr.notests'],
  ...['clearcpuid=xsaves,xsavec,pku,fsrm', 'random.trust_cpu=on'],
];

const BOCHSRC = `cpu: model=corei7_icelake_u, ips=400000000, reset_on_triple_fault=0
megs: 1536
clock: sync=none
display_library: term
ata0-master: type=cdrom, path=guest.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=serial.log
log: bochs.log
panic: action=fatal
`;

const quoteForShell = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Returns the shared libraries of the programs, the dynamic loader included. */
async function listLibraries(programs) {
  const listing = await run(['ldd', ...programs]);
  return [...new Set(listing.match(/\/\S+(?= \(0x)/g))];
}

/** Returns `paths` with all their ancestors, each directory before its contents. */
function addAncestors(paths) {
  const all = new Set(paths);
  for (const path of all) all.add(dirname(path));
  return [...all].sort();
}

function formatInitScript(commands, libraries) {
  const busybox = findProgram('busybox');
  const steps = commands.map(
    (command, index) =>
      `echo "<<<begin ${index}"; ${command.map(quoteForShell).join(' ')}; echo ">>>status $?"`,
  );
  return `#!${busybox} sh
${busybox} mkdir -p /proc
${busybox} mount -t proc proc /proc
${busybox} mount -t devtmpfs dev /dev
export LD_LIBRARY_PATH=${quoteForShell([...new Set(libraries.map(dirname))].join(':'))}
${steps.join('\n')}
${busybox} sleep 1 # lets the serial port drain
${busybox} poweroff -f
`;
}

/** Writes guest.iso, whose root file system has each file at its path on the host. */
async function writeImage(directory, commands, files) {
  const programs = commands.map(([program]) => program);
  const libraries = await listLibraries(programs);
  const init = join(directory, 'init');
  writeFileSync(init, formatInitScript(commands, libraries), { mode: 0o755 });
  const paths = addAncestors([init, findProgram('busybox'), ...programs, ...libraries, ...files]);
  writeFileSync(join(directory, 'paths'), `${paths.join('\n')}\n`);
  writeFileSync(
    join(directory, 'isolinux.cfg'),
    `default /vmlinuz initrd=/initrd "rdinit=${init}" ${KERNEL_OPTIONS.join(' ')}\n`,
  );
  const [kernel] = globSync(join(findTool('linux-kernel'), 'boot/vmlinuz-*'));
  const inDirectory = ['env', '-C', directory];
  await run([...inDirectory, 'sh', '-c', 'cpio --quiet -o -L -H newc <paths >initrd']);
  await run([
    ...[...inDirectory, 'xorriso', '-as', 'mkisofs', '-quiet', '-o', 'guest.iso', '-graft-points'],
    ...['-b', 'isolinux.bin', '-no-emul-boot', '-boot-load-size', '4', '-boot-info-table'],
    ...['/usr/lib/ISOLINUX/isolinux.bin', '/usr/lib/syslinux/modules/bios/ldlinux.c32'],
    ...['isolinux.cfg', 'initrd', `vmlinuz=${kernel}`],
  ]);
}

/**
 * Returns { status, output } for each command. A command starts with the absolute path of a
 * dynamically linked program, and may read `files`, which are absolute paths too.
 */
export async function runInBochs(commands, files) {
  const directory = mkdtempSync(resolve(scratch, 'bochs-'));
  await writeImage(directory, commands, files);
  writeFileSync(join(directory, 'bochsrc'), BOCHSRC);
  writeFileSync(join(directory, 'debugger-commands'), 'continue\nquit\n');
  writeFileSync(join(directory, 'serial.log'), '');
  // The display needs a terminal, which `script` provides. Bochs reports a power-off as a failure,
  // so the serial log alone decides the result.
  const bochs = `timeout --foreground -s KILL ${BOCHS_TIMEOUT_SECONDS} bochs-bin -q -f bochsrc -rc debugger-commands`;
  const terminal = await run(['env', '-C', directory, 'script', '-qc', bochs, '/dev/null'], {
    TERM: 'vt100',
  });
  const log = readFileSync(join(directory, 'serial.log'), 'utf8').replaceAll('\r', '');
  const results = [...log.matchAll(/^<<<begin \d+\n(.*?)>>>status (\d+)$/gms)];
  if (results.length !== commands.length) {
    throw new Error(
      `the guest finished ${results.length} of ${commands.length} commands:\n${log.slice(-3000)}\n${terminal.slice(-1000)}`,
    );
  }
  return results.map(([, output, status]) => ({ status: Number(status), output }));
}
