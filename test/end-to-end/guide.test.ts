import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Folder } from '../support/folder.ts';
import { followGuide, patternOf } from '../support/guide.ts';
import { licenseText, Upstream } from '../support/upstream.ts';

const top = new Folder();
const documented = top.sub('fixes');
let following: Promise<void> | undefined;

/** Follows the first guide once, beside the mirror that it reads. The other guides go on from its commit. */
function followFirstGuide() {
  if (following) return following;
  const clones = new Upstream({}, top.sub('clones', { '.keep': '' }).root);
  const mit = licenseText('MIT', '2021 The Parser project');
  clones.project('acme/parser', { LICENSE: mit }, { LICENSE: mit }, { LICENSE: mit });
  clones.project('acme/charts', { LICENSE: licenseText('ISC', '2023 The Charts project') });
  following = followGuide('docs/document.md', documented);
  return following;
}

async function followInClone(name) {
  await followFirstGuide();
  top.git('clone', '-q', documented.root, name);
  const clone = top.sub(name);
  await followGuide(`docs/${name}.md`, clone);
  return clone;
}

test('document.md prints what it shows', followFirstGuide);

test('keep-true.md prints what it shows, and its blocked commit is made only once', async () => {
  expect((await followInClone('keep-true')).git('log', '--format=%s')).toBe('Add a fix\nAdd the dataset');
});

test.each(['correct', 'publish'])('%s.md prints what it shows', followInClone);

test.each(['figures', 'templates'])('the example in %s.md prints what it shows', (name) =>
  followGuide(`docs/${name}.md`, new Folder()),
);

test("the README's blocked commit is the guide's", () => {
  const [, excerpt] = /^```console\n(.*?)^```$/ms.exec(readFileSync('README.md', 'utf8'));
  expect(excerpt).toContain('[drift]');
  expect(readFileSync('docs/keep-true.md', 'utf8')).toMatch(new RegExp(`^${patternOf(excerpt)}`, 'm'));
});
