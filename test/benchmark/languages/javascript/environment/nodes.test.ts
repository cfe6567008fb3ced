import { chmodSync } from 'node:fs';
import { describe, expect, inject, test } from 'vitest';
import {
  majorOfDay,
  nodeRequirement,
} from '../../../../../src/benchmark/languages/javascript/environment/node-versions.ts';
import { readProjects } from '../../../../../src/benchmark/languages/javascript/environment/project.ts';
import { Folder } from '../../../../support/folder.ts';
import { attemptsOf, referenceOf } from '../../../../support/node-environments.ts';

test.each([
  [{}, {}, '2022-05-20', 16],
  [{}, {}, '2022-11-01', 18],
  [{}, {}, '2028-01-01', 27],
  [{}, {}, '2015-01-01', 10],
  [{ engines: { node: '>=18' } }, {}, '2022-05-20', 18],
  [{ engines: { node: '^12 || ^14' } }, {}, '2024-01-01', 14],
  [{ engines: { node: 'any' } }, {}, '2024-01-01', 20],
  [{ engines: ['node >= 0.4'] }, {}, '2024-01-01', 20],
  [{ volta: { node: '14.1.0' } }, {}, '2024-01-01', 14],
  [{}, { '.nvmrc': '\uFEFF# Ours\r\nv18.2.0\r\n' }, '2024-01-01', 18],
  [{}, { '.nvmrc': 'lts/gallium' }, '2024-01-01', 16],
  [{}, { '.nvmrc': 'lts/*' }, '2024-01-01', 20],
  [{}, { '.tool-versions': 'ruby 3.1\nnodejs 12.22.0\n' }, '2024-01-01', 12],
])('the Node of %j with %j on %s is %i', async (manifest, files, day, major) => {
  const projects = await readProjects(await referenceOf({ 'package.json': manifest, ...files }));
  expect(majorOfDay(nodeRequirement(projects), day)).toBe(major);
});

describe.runIf(inject('machine').hasSandbox)('the Nodes that are tried', () => {
  const machines = { description: { interpreter: `Node ${process.versions.node}` } };
  const lacking = (major) => ({ obstacle: expect.stringContaining(`-c conda-forge 'nodejs=${major}'`) });
  const attempts = async (files, script, settings = {}) =>
    attemptsOf(await referenceOf({ 'package.json': {}, ...files }, { day: '2020-01-01' }), script, settings);

  test('a failure on the machine’s Node is provisional, and the lack of the day’s names its command', async () => {
    expect(await attempts({}, 'false')).toMatchObject([{ ...machines, isProvisional: true }, lacking(12)]);
  });

  test('the machine’s stands in for a pinned one only after the obstacle, and never against `engines`', async () => {
    expect(await attempts({ '.nvmrc': '14' }, 'true')).toMatchObject([lacking(14), machines]);
    expect(await attempts({ 'package.json': { engines: { node: '14' } } }, 'true')).toMatchObject([lacking(14)]);
  });

  test('a build that fails is an obstacle, and what it wrote is still tested', async () => {
    const files = { 'package.json': { scripts: { build: 'echo > out.js; echo "error in $PWD/a.ts"; false' } } };
    expect(await attempts(files, 'node out.js')).toMatchObject([
      { hasPassed: false },
      { obstacle: 'the script `build` fails (error in a.ts)' },
      { hasPassed: true },
    ]);
  });

  test('one that the user names is the only one, and one that does not start is reported', async () => {
    const folder = new Folder({ node: `#!/bin/sh\nexec ${process.execPath} "$@"\n` });
    chmodSync(folder.path('node'), 0o755);
    const notices = [];
    const settings = {
      interpreters: { node: ['absent', folder.path('node')] },
      onNotice: (text) => notices.push(text),
    };
    expect(await attempts({ '.nvmrc': '14' }, 'false', settings)).toMatchObject([
      { ...machines, isProvisional: false },
    ]);
    expect(notices).toEqual(['`--node absent` is not a Node that starts.']);
  });
});
