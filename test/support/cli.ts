/** Running the built command in a directory of its own. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect } from 'vitest';

export const CLI = resolve('dist/cli.cjs');

const scratch = fs.mkdtempSync(join(tmpdir(), 'curve9767-cli-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

/** Puts `curve9767` on the PATH of `runShell`. */
const SHELL_PRELUDE = `umask 022; PATH="${join(scratch, 'bin')}:$PATH"`;
fs.mkdirSync(join(scratch, 'bin'));
fs.writeFileSync(
  join(scratch, 'bin/curve9767'),
  `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  { mode: 0o755 },
);
/** Turns a command that hangs into a test failure. */
export const TIMEOUT_MILLISECONDS = 60_000;

/** A new directory with these files. A command is its words, or a line that is split at spaces. */
export function workspace(files = {}) {
  const cwd = fs.mkdtempSync(join(scratch, 'dir-'));
  const path = (name) => join(cwd, name);
  const argv = (words) => [CLI, ...(Array.isArray(words) ? words : words.split(' '))];
  const write = (name, content) => fs.writeFileSync(path(name), content);
  const read = (name, encoding) => fs.readFileSync(path(name), encoding);
  for (const [name, content] of Object.entries(files)) write(name, content);

  function attempt(words, input = '') {
    const { status, stdout, stderr } = spawnSync(process.execPath, argv(words), {
      cwd,
      input,
      maxBuffer: 2 ** 27,
    });
    return { status, stdout, stderr: String(stderr) };
  }
  function runShell(script) {
    const { status, stdout, stderr } = spawnSync('bash', ['-c', `${SHELL_PRELUDE}\n${script}`], {
      cwd,
      encoding: 'utf8',
      maxBuffer: 2 ** 27,
      timeout: TIMEOUT_MILLISECONDS,
    });
    return { status, stdout, stderr };
  }
  const snapshot = () =>
    fs
      .readdirSync(cwd)
      .map((name) => [name, fs.statSync(path(name)).isFile() && read(name, 'latin1')]);

  return {
    ...{ cwd, path, read, write, attempt, runShell, snapshot },
    start: (words, options) =>
      spawn(process.execPath, argv(words), { cwd, timeout: TIMEOUT_MILLISECONDS, ...options }),
    /** Returns the standard output of a Bash script in which every command must succeed. */
    expectSuccess(script) {
      const { status, stdout, stderr } = runShell(`set -eo pipefail\n${script}`);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    /** The Bash script must exit with status 2, print only `message`, and change no file. */
    expectFailure(script, message) {
      const before = snapshot();
      expect(runShell(script)).toEqual({
        status: 2,
        stdout: '',
        stderr: expect.stringMatching(message),
      });
      expect(snapshot()).toEqual(before);
    },
    mode: (name) => fs.statSync(path(name)).mode & 0o777,
    /** Returns the output of a command that must succeed. */
    ok(words, input) {
      const { status, stdout, stderr } = attempt(words, input);
      expect(status, stderr).toBe(0);
      return stdout;
    },
    /** The command must exit with `status`, print `message`, and change no file. */
    expectRejection(words, message, status = 2) {
      const before = snapshot();
      const result = attempt(words);
      expect(result.stderr).toMatch(message);
      expect(result.stderr).not.toMatch(/\n\s+at |secret1-[\da-f]{16}/);
      expect([result.status, result.stdout.length]).toEqual([status, 0]);
      expect(snapshot()).toEqual(before);
    },
  };
}

/** Call before `child` can exit. */
export async function waitForExit(child) {
  const [[status, signal], stderr] = await Promise.all([once(child, 'exit'), text(child.stderr)]);
  return { status, signal, stderr };
}
