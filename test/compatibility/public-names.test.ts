import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { publicNames } from './public-names.ts';

const LIST = 'test/compatibility/public-names.txt';
const listed = readFileSync(LIST, 'utf8')
  .split('\n')
  .filter((line) => line !== '' && !line.startsWith('#'));

let found: string[];
beforeAll(async () => {
  found = await publicNames();
});

test('no public name has disappeared', () => {
  const gone = listed.filter((name) => !found.includes(name));
  expect(gone, 'A public name is permanent. Make these work again').toEqual([]);
});

test('every public name is listed', () => {
  const added = found.filter((name) => !listed.includes(name));
  expect(added, `These names are new. Add each to ${LIST}, which makes it permanent:\n${added.join('\n')}\n`).toEqual(
    [],
  );
});
