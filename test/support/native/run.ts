/** Runs a program for a test. */
import { execFile } from 'node:child_process';

/** Never rejects: gives the exit status or signal, and all that was printed. */
export const attempt = ([command, ...args], env = {}) =>
  new Promise((done) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 30 };
    execFile(command, args, options, (error, stdout, stderr) =>
      done({ status: error ? (error.code ?? error.signal) : 0, stdout, output: stdout + stderr }),
    );
  });

/** What a command prints. It must succeed. */
export async function run(command, env) {
  const { status, stdout, output } = await attempt(command, env);
  if (status !== 0) throw new Error(`${command.join(' ')}: ${status}\n${output.slice(-6000)}`);
  return stdout;
}
