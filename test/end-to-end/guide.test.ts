import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';
import { followGuide, patternOf } from '../support/guide.ts';
import { licenseText, Upstream } from '../support/upstream.ts';

const GUIDE = 'docs/guide.md';

/** The folder in which the guide starts, beside the mirror that it reads. */
function startingFolder() {
  const top = new Folder();
  const clones = new Upstream({}, top.sub('clones', { '.keep': '' }).root);
  const mit = licenseText('MIT', '2021 The Parser project');
  clones.project('acme/parser', { LICENSE: mit }, { LICENSE: mit }, { LICENSE: mit });
  clones.project('acme/charts', { LICENSE: licenseText('ISC', '2023 The Charts project') });
  return top.sub('fixes');
}

test("the guide's commands print what it shows", async () => {
  const folder = startingFolder();
  await followGuide(GUIDE, folder);
  expect(folder.git('log', '--format=%s')).toBe('Add a fix\nAdd the dataset');
});

test("the README's blocked commit is the guide's", () => {
  const [, excerpt] = /^```console\n(.*?)^```$/ms.exec(readFileSync('README.md', 'utf8'));
  expect(excerpt).toContain('[drift]');
  expect(readFileSync(GUIDE, 'utf8')).toMatch(new RegExp(`^${patternOf(excerpt)}`, 'm'));
});
