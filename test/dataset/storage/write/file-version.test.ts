import { expect, test } from 'vitest';
import { newVersionKey, startsWithVersion, versionOf } from '../../../../src/dataset/storage/write/file-version.ts';
import { sha256 } from '../../../../src/dataset/text/digest.ts';
import { Folder } from '../../../support/folder.ts';

const [A, B] = ['a', 'b'].map((letter) => letter.repeat(1 << 20));
const TEXT = `${A}${B}end`;

test.each([
  ['with a key', (path) => versionOf(path, newVersionKey())],
  ['without a key', () => ({ size: TEXT.length, sha256: sha256(TEXT) })],
])('a version %s outlasts an append, and no other change', (_, versionAt) => {
  const folder = new Folder({ file: TEXT });
  const version = versionAt(folder.path('file'));
  const holds = (file) => startsWithVersion(folder.write({ file }).path('file'), version);
  expect([TEXT, `${TEXT}more`].map(holds)).toEqual([true, true]);
  const changed = [0, A.length - 1, A.length, TEXT.length - 1].map(
    (at) => `${TEXT.slice(0, at)}!${TEXT.slice(at + 1)}`,
  );
  expect([...changed, `${B}${A}end`, TEXT.slice(0, -1)].filter(holds).length).toBe(0);
});
