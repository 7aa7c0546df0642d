#!/usr/bin/env node
/** The `curve9767` command. docs/command.md is its manual. */
import { parseArgs } from 'node:util';
import * as commands from './commands.ts';
import { runDecrypt, runEncrypt } from './encryption.ts';
import { Failure, quoteText } from './failure.ts';
import { runImage } from './image.ts';
import { runKeygen, runPublic } from './keygen.ts';
import { type Action, AGE_OPTION_NAMES, OPTIONS } from './options.ts';
import { printLine } from './output.ts';
import { runVerify } from './verify.ts';

interface Command {
  /** Lists the command's options. Optional ones are in brackets, and `...` follows repeatable ones. */
  readonly usage: string;
  readonly operandCount: number;
  /** By default, `operandCount`. */
  readonly maxOperandCount?: number;
  readonly description: string;
  readonly run: Action;
}

// biome-ignore format: one row for each command
const COMMANDS: Readonly<Record<string, Command>> = {
  keygen: { usage: 'sign|encrypt KEYFILE [--out PUBFILE] [--algorithm NAME] [--passphrase] [--passphrase-file FILE] [--force]', operandCount: 2, description: 'Writes a new secret key to KEYFILE, and its public key to PUBFILE or standard output.\n    For encrypt, NAME is curve9767 (the default), x25519, mlkem768x25519 or mlkem768curve9767.', run: runKeygen },
  public: { usage: 'KEYFILE [--passphrase-file FILE]', operandCount: 1, description: 'Prints the public key.', run: runPublic },
  sign: { usage: '--key KEYFILE FILE [--raw] [--out SIGFILE] [--passphrase-file FILE] [--force]', operandCount: 1, description: 'Writes FILE.sig: one line of text, or with --raw the raw 64 bytes.', run: commands.runSign },
  verify: { usage: '(--key PUBLIC)... FILE [--signature SIGFILE] [--product NAME] [--min-version N]', operandCount: 1, description: 'Checks FILE.sig, in either form, against any of the keys. If there is no FILE.sig, it checks\n    FILE as an update image, and prints its product and version.', run: runVerify },
  image: { usage: '--key KEYFILE --product NAME --image-version N FILE --out OUT [--header-length N] [--passphrase-file FILE] [--force]', operandCount: 1, description: 'Writes a signed update image with FILE as its payload.', run: runImage },
  encrypt: { usage: '[--to PUBLIC]... [--recipients-file FILE]... [--passphrase] [--passphrase-file FILE] FILE --out OUT [--armor] [--force]', operandCount: 1, description: 'Encrypts FILE to each recipient, or with a passphrase. The result is an age file, or for\n    one Curve9767 recipient without --armor a sealed stream.', run: runEncrypt },
  decrypt: { usage: '[--key KEYFILE]... [--passphrase] [--passphrase-file FILE] FILE --out OUT [--force]', operandCount: 1, description: 'Decrypts FILE, in either format. Without --key, it asks for the passphrase.', run: runDecrypt },
  header: { usage: 'PUBLIC|KEYFILE... --name NAME [--prepared small|medium|large] [--secret] [--out FILE] [--passphrase-file FILE] [--force]', operandCount: 1, maxOperandCount: 4, description: 'Prints a C header of the public key, with its tables or its secret if asked. Two to four\n    signing keys give an array, for curve9767_image_policy.', run: commands.runHeader },
  info: { usage: '', operandCount: 0, description: 'Prints the version, the back end and why.', run: commands.runInfo },
};

const formatUsage = (name: string): string => `curve9767 ${name} ${COMMANDS[name]?.usage}`.trim();

const formatHelp = (
  names = Object.keys(COMMANDS),
) => `${names.map((name) => `${formatUsage(name)}\n    ${COMMANDS[name]?.description}`).join('\n')}

PUBLIC is a public key's text, or a file that holds it. A file named - is standard input or output.
As in age: -r is --to, -R --recipients-file, -i --key, -o --out, -a --armor and -p --passphrase.
-e and -d are encrypt and decrypt, with standard input and output as the defaults.
Without a command, -r, -R and -p imply -e.
No file is replaced without --force. The exit status is 0, or 1 for a bad signature or ciphertext,
or 2 for anything else. Curve9767 is a research curve, and this library is unaudited.`;

function parseArguments(givenArgs: string[]) {
  const end = givenArgs.includes('--') ? givenArgs.indexOf('--') : givenArgs.length;
  const args = givenArgs.map((argument, index) =>
    index < end
      ? argument.replace(/^--\w+(?==|$)/, (name) => AGE_OPTION_NAMES[name] ?? name)
      : argument,
  );
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true, tokens: true });
  } catch (error) {
    const [firstSentence = ''] = (error as Error).message.split(/\.\s/);
    throw new Failure(`${quoteText(firstSentence).slice(1, -1)}: see curve9767 --help`);
  }
}

async function main(args: string[]): Promise<void> {
  // This comes first, so that no message can repeat the argument.
  if (
    args.some((argument) =>
      /-secret1-[\da-f]{16}|age-secret-key-(pq-)?1[a-z\d]{16}/i.test(argument),
    )
  ) {
    throw new Failure(
      "a secret key is never an argument, which other users and the shell's history can see: name its file. Consider replacing this key",
    );
  }
  const { values, positionals, tokens } = parseArguments(args);
  const modes = (['encrypt', 'decrypt'] as const).filter((mode) => values[mode]);
  if (modes.length > 1) throw new Failure('-e and -d cannot both be given');
  // As in age, encryption is the default. With 2 operands, the first is a mistyped command.
  const [firstOperand = '', secondOperand] = positionals;
  const hasCommand = firstOperand === 'help' || Object.hasOwn(COMMANDS, firstOperand);
  const hasEncryptionOption = values.to ?? values['recipients-file'] ?? values.passphrase;
  if (!modes.length && !hasCommand && secondOperand === undefined && hasEncryptionOption)
    modes.push('encrypt');
  const [name, ...operands] = [...modes, ...positionals];
  if (modes.length && !operands.length) operands.push('-');
  if (modes.length) values.out ??= '-';
  if (values.version) return printLine(commands.version);
  if (name === 'help' || (values.help && name === undefined)) return printLine(formatHelp());
  if (name === undefined) throw new Failure(`name a command\n\n${formatHelp()}`);
  if (!Object.hasOwn(COMMANDS, name))
    throw new Failure(`${quoteText(name)} is not one of ${Object.keys(COMMANDS).join(', ')}`);
  if (values.help) return printLine(formatHelp([name]));

  const command = COMMANDS[name] as Command;
  const rejectUsage = (reason: string): never => {
    throw new Failure(`${reason}\nUsage: ${formatUsage(name)}`);
  };
  const knownOptions = [...command.usage.matchAll(/(\[?)--([\w-]+)(?: [A-Z]+[)\]](\.{3}))?/g)];
  const givenOptions: string[] = tokens.flatMap((token) =>
    token.kind === 'option' && token.name !== modes[0] ? token.name : [],
  );
  for (const [i, option] of givenOptions.entries()) {
    const [, , , isRepeatable] =
      knownOptions.find((match) => match[2] === option) ??
      rejectUsage(`${name} has no option --${option}`);
    if (!isRepeatable && givenOptions.indexOf(option) < i)
      rejectUsage(`--${option} is given twice`);
  }
  for (const [, isOptional, option = ''] of knownOptions) {
    if (!isOptional && !Object.hasOwn(values, option)) rejectUsage(`${name} requires --${option}`);
  }
  const { operandCount, maxOperandCount = operandCount } = command;
  if (operands.length < operandCount || operands.length > maxOperandCount) {
    rejectUsage(
      `${name} was given too ${operands.length < operandCount ? 'few' : 'many'} arguments`,
    );
  }
  if ([...operands, ...Object.values(values).flat()].includes(''))
    rejectUsage('an argument is empty');
  await command.run(values, ...operands);
}

// On SIGUSR1 Node opens a debugger port, through which any local user could read the secret key.
// Removing the last listener restores the signal's default action, which terminates the process.
process.on('SIGUSR1', () => {}).removeAllListeners('SIGUSR1');

main(process.argv.slice(2)).catch((error) => {
  process.exitCode = error instanceof Failure ? error.status : 2;
  // An input may still be open, and would keep the process alive.
  process.stderr.write(`curve9767: ${error instanceof Error ? error.message : error}\n`, () =>
    process.exit(),
  );
});
