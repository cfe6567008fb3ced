import { readFileSync, writeFileSync } from 'node:fs';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';
import { withCommand } from '../support/hooked.ts';
import { licenseText, Upstream } from '../support/upstream.ts';

const GUIDE = 'docs/guide.md';

/** A file to write, as in ```json corpus.jsonl, or a terminal session, as in ```console. */
const BLOCK = /^```(\w+)(?: (\S+))?\n(.*?)^```$/gms;

/** The folder in which the guide starts, beside the mirror that it reads. */
function startingFolder() {
  const top = new Folder();
  const clones = new Upstream({}, top.sub('clones', { '.keep': '' }).root);
  const mit = licenseText('MIT', '2021 The Parser project');
  clones.project('acme/parser', { LICENSE: mit }, { LICENSE: mit }, { LICENSE: mit });
  clones.project('acme/charts', { LICENSE: licenseText('ISC', '2023 The Charts project') });
  return top.sub('fixes');
}

/** Follows the guide, and gives its text with the output that each command really printed. */
function follow(guide) {
  const folder = startingFolder();
  const env = { ...withCommand(), LC_ALL: 'C' };
  const rerun = (command) => {
    const { all } = execaSync('sh', ['-c', `exec 2>&1; ${command}`], {
      cwd: folder.root,
      env,
      all: true,
      reject: false,
    });
    return `$ ${command}\n${all === '' ? '' : `${all}\n`}`;
  };
  return guide.replace(BLOCK, (block, language, file, text) => {
    if (file) folder.write({ [file]: text });
    if (language !== 'console') return block;
    const commands = [...text.matchAll(/^\$ (.*)$/gm)].map(([, command]) => command);
    return `\`\`\`console\n${commands.map(rerun).join('')}\`\`\``;
  });
}

// After a change to the tool's output, UPDATE_GUIDE=1 rewrites the guide's output. Read the prose round it again.
test("the guide's commands print what it shows", () => {
  const followed = follow(readFileSync(GUIDE, 'utf8'));
  if (process.env.UPDATE_GUIDE) writeFileSync(GUIDE, followed);
  expect(followed).toBe(readFileSync(GUIDE, 'utf8'));
  // The story must hold too: one commit was blocked, and the last log has both.
  expect(followed).toMatch(/\[drift\].*\$ git log --format=%s\nAdd a fix\nAdd the dataset\n/s);
});

test("the README's blocked commit is the guide's, with ⋮ for the lines left out", () => {
  const [, excerpt] = /^```console\n(.*?)^```$/ms.exec(readFileSync('README.md', 'utf8'));
  const blocked = [...readFileSync(GUIDE, 'utf8').matchAll(BLOCK)].find(([block]) => block.includes('[drift]'))[3];
  const parts = excerpt.split(/^⋮\n/m).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  expect(excerpt).toContain('[drift]');
  expect(blocked).toMatch(new RegExp(`^${parts.join('(?:.*\\n)+')}`, 'm'));
});
