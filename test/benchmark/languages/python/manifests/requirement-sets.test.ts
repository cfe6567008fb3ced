import { expect, test } from 'vitest';
import { readManifests } from '../../../../../src/benchmark/languages/python/manifests/read.ts';
import { requirementSets } from '../../../../../src/benchmark/languages/python/manifests/requirement-sets.ts';

const empty = await readManifests([], async () => undefined);

test('sorts extras by purpose, expands references to the project and leaves out tools', () => {
  const sets = requirementSets({
    ...empty,
    name: 'My.Proj',
    dependencies: ['b', 'a', 'pylint'],
    extras: {
      tests: ['my-proj[Fast_IO]; os_name == "posix"', 'pytest', 'pytest-randomly', 'types-six', 'a'],
      'fast-io': ['c; os_name == "nt" or os_name == "posix"', 'my_proj[fast-io]'],
      asked: ['d'],
      docs: ['e'],
    },
    testExtras: ['asked', 'absent'],
    otherRequirements: ['f', 'tox', 'my-proj==1'],
  });
  expect(sets).toEqual({
    required: ['a', 'b', 'pylint'],
    forTests: ['c; (os_name == "nt" or os_name == "posix") and os_name == "posix"', 'd', 'pytest'],
    others: ['c; os_name == "nt" or os_name == "posix"', 'f'],
  });
});

test("takes a build's metadata, without its `extra` markers", () => {
  const requiresDist = [
    'a (>=1)',
    'b; (os_name == "nt" or os_name == "posix") and extra == \'test\'',
    'c; extra == "x" or "y" == extra',
    'proj[x]; extra == "test"',
    'd; extra == "z"',
    'e @ file:///e',
  ];
  expect(requirementSets(empty, { name: 'proj', requiresDist, testsRequire: ['t', '--pre'] })).toEqual({
    required: ['a>=1'],
    forTests: ['b; (os_name == "nt" or os_name == "posix")', 'c', 't'],
    others: ['d'],
  });
});

test('keeps one pin of a package for each marker', () => {
  const testRequirements = ['a==1.9', 'A==1.10', 'a==1.0; os_name == "nt"'];
  expect(requirementSets({ ...empty, testRequirements, otherRequirements: ['a==2', 'a[x]'] })).toEqual({
    required: [],
    forTests: ['A==1.10', 'a==1.0; os_name == "nt"'],
    others: ['a[x]'],
  });
});
