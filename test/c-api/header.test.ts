/** curve9767.h as a C programmer reads and includes it. */
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { compilers } from '../support/native/build.ts';
import { describeWith } from '../support/needs.ts';
import { FUNCTIONS, HEADER_TEXT } from './support/header.ts';

const COMMENTS = Object.fromEntries(
  Array.from(
    HEADER_TEXT.matchAll(/\/\*\*((?:(?!\*\/).)*)\*\/\n\w[\w ]*[ *]curve9767_(\w+)\(/gs),
    ([, comment, name]) => [name, comment],
  ),
);

test.each(Object.keys(FUNCTIONS))('%s documents each parameter and its direction', (name) => {
  expect(COMMENTS).toHaveProperty(name);
  const documented = Array.from(
    COMMENTS[name].matchAll(/@param\[(in|out|in,out)\] +(\w+) +\S/g),
    ([, direction, parameter]) => [parameter, direction !== 'in'],
  );
  // The context of `trusts_only` is not const, but is only read.
  const isWritten = ({ isOutput }) => Boolean(isOutput) && name !== 'noise_trusts_only';
  expect(documented).toEqual(
    FUNCTIONS[name].parameters.map((parameter) => [parameter.name, isWritten(parameter)]),
  );
});

describeWith(compilers.clang.needs, 'the header', () => {
  const runClang = (...flags) =>
    execFileSync(compilers.clang.command, ['-ffreestanding', '-Inative/include', ...flags, '-'], {
      input: '#include <curve9767.h>\n',
      encoding: 'utf8',
    });

  test.each([
    ['c', 'c99'],
    ['c++', 'c++11'],
  ])('is standard %s, as of %s, with valid Doxygen comments', (language, standard) => {
    const warnings = ['-Wall', '-Wextra', '-Wpedantic', '-Wdocumentation', '-Werror'];
    expect(runClang(`-x${language}`, `-std=${standard}`, '-fsyntax-only', ...warnings)).toBe('');
  });

  test("has GCC's attributes only for a compiler that defines __GNUC__ or __clang__", () => {
    const preprocess = (...flags) =>
      runClang('-xc', '--target=x86_64-windows-msvc', '-E', '-P', ...flags);
    expect(preprocess()).toContain('warn_unused_result');
    expect(preprocess('-U__clang__')).not.toContain('__attribute__');
  });
});
