/** Paths of temporary files, which are removed however the process terminates. */
import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { format, parse } from 'node:path';

const POSIX_SIGNALS = [
  ...['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGABRT', 'SIGTRAP', 'SIGSYS'],
  ...['SIGUSR1', 'SIGUSR2', 'SIGALRM', 'SIGVTALRM', 'SIGPROF', 'SIGXCPU'],
];
const PLATFORM_SIGNALS: Readonly<Record<string, string[]>> = {
  win32: ['SIGHUP', 'SIGINT', 'SIGBREAK'],
  linux: [...POSIX_SIGNALS, 'SIGIO', 'SIGPWR', 'SIGSTKFLT'],
};
/** The signals that terminate Node and that a listener can handle. */
const FATAL_SIGNALS = PLATFORM_SIGNALS[process.platform] ?? POSIX_SIGNALS;

/** Each temporary path in use, and its watchdog process. */
const watchdogs = new Map<string, ChildProcess | undefined>();

function handleSignal(signal: NodeJS.Signals): void {
  try {
    for (const path of watchdogs.keys()) removeTemporaryPath(path);
  } finally {
    process.off(signal, handleSignal);
    // Windows cannot raise SIGHUP or SIGBREAK.
    process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
  }
}

/**
 * Starts a shell that removes `path` when this process's end of a pipe closes. It covers the
 * signals that Node cannot handle: SIGKILL, the real-time signals, and faults such as SIGSEGV,
 * where a listener would re-execute the faulting instruction forever.
 */
function startWatchdog(path: string): ChildProcess | undefined {
  if (process.platform === 'win32') return undefined;
  return spawn('/bin/sh', ['-c', 'read line; command -p rm -f -- "$1"', 'sh', path], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    env: {},
  }).on('error', () => {}); // a system without a shell still has the listeners
}

/** Returns an unused path in the directory of `targetPath`. Call `removeTemporaryPath` after use. */
export function createTemporaryPath(targetPath: string): string {
  // Unlike `join`, `format` does not collapse `link/..`.
  const base = `.curve9767-${randomBytes(6).toString('hex')}.part`;
  const path = format({ ...parse(targetPath), base });
  // The listeners stay until exit: removing one would drop a signal that is already queued.
  for (const signal of FATAL_SIGNALS) {
    if (!process.listenerCount(signal, handleSignal)) process.on(signal, handleSignal);
  }
  watchdogs.set(path, startWatchdog(path));
  return path;
}

export function removeTemporaryPath(path: string): void {
  rmSync(path, { force: true });
  const watchdog = watchdogs.get(path);
  if (watchdog?.pid) watchdog.kill('SIGKILL');
  watchdogs.delete(path);
}
