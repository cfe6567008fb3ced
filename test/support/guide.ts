import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { run } from '../../src/cli/run.ts';
import type { Folder } from './folder.ts';
import { withCommand } from './hooked.ts';

/** A file to write (```json corpus.jsonl), lines to add to one (```yaml +datasheet.yaml), or a session (```console). */
const BLOCK = /^```(\w+)(?: (\S+))?\n(.*?)^```$/gms;
/** A command of a session, and the output under it. */
const STEP = /^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm;
/** A `datasheet` command that needs nothing of a shell but its quotes. */
const PLAIN_COMMAND = /^datasheet(?: +(?:'[^']*'|"[^"$`\\]*"|[\w./:@=,-]+))*$/;

/** The pattern of the output that a page shows. A line of `⋮` stands for lines left out, and `…` for part of a line. */
export function patternOf(shown) {
  const literal = shown.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return literal.replace(/^⋮\n/gm, '(?:.*\\n)+').replaceAll('…', '.+');
}

/** Runs a command, in this process if it can, and gives its two streams as a terminal would show them. */
async function execute(command, folder, env) {
  if (!PLAIN_COMMAND.test(command)) {
    const options = { cwd: folder.root, env, reject: false, stripFinalNewline: false };
    const { exitCode, stdout } = execaSync('sh', ['-c', `exec 2>&1; ${command}`], options);
    return { exit: exitCode, output: stdout };
  }
  const [, ...args] = command.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'));
  let output = '';
  const terminal = {
    write(text) {
      output += text;
    },
  };
  const exit = await run(args, { cwd: folder.root, env, stdout: terminal, stderr: terminal });
  return { exit, output };
}

/**
 * Follows a page from top to bottom in a folder. It writes each block that names a file, runs each command of a `console`
 * block, and expects the output that the page shows. A command may fail only if the page shows an error. Other blocks are not run.
 *
 * UPDATE_GUIDES=1 writes the real output into the page wherever it differs. Read the prose round it again afterwards.
 */
export async function followGuide(page, folder: Folder) {
  const text = readFileSync(page, 'utf8');
  const env = { ...folder.env, ...withCommand(), LC_ALL: 'C' };
  const commands = [];
  let followed = '';
  let copied = 0;
  for (const block of text.matchAll(BLOCK)) {
    const [, language, file, body] = block;
    if (file?.startsWith('+')) appendFileSync(folder.path(file.slice(1)), body);
    else if (file) folder.write({ [file]: body });
    if (language !== 'console') continue;
    const start = text.indexOf('\n', block.index) + 1;
    for (const { 1: command, 2: shown, index } of body.matchAll(STEP)) {
      const { exit, output } = await execute(command, folder, env);
      commands.push({ command, failed: exit !== 0, showsError: /\berror\b/.test(shown) });
      if (new RegExp(`^${patternOf(shown)}$`).test(output)) continue;
      const outputStart = start + index + `$ ${command}\n`.length;
      followed += text.slice(copied, outputStart) + output;
      copied = outputStart + shown.length;
    }
  }
  followed += text.slice(copied);
  if (process.env.UPDATE_GUIDES) writeFileSync(page, followed);
  else expect(followed).toBe(text);
  expect(commands).not.toEqual([]);
  expect(commands.filter(({ failed, showsError }) => failed !== showsError)).toEqual([]);
}
