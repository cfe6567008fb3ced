import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { addCommits, MINE_TICKETS, ticketHistory, withTickets } from '../benchmark/mine/projects.ts';
import { BIN, NO_TEXTS } from '../support/folder.ts';
import { killAt } from '../support/kill.ts';
import { Upstream } from '../support/upstream.ts';

const newFolder = () => withTickets({ 'datasheet.yaml': NO_TEXTS });

let args: string[];
let unbroken: object;
beforeAll(async () => {
  const upstream = new Upstream();
  addCommits(upstream, 'a/one', ticketHistory('a/one'));
  args = [...MINE_TICKETS, 'a/one', ...upstream.flags];
  const folder = newFolder();
  await folder.ok(...args);
  unbroken = folder.contents();
});

test.each([1, 2, 3, 4])('killed at its rename number %i, the miner ends as an unbroken run does', async (step) => {
  const folder = newFolder();
  expect(await killAt(folder, args, step)).toBe(true);
  await folder.ok(...args);
  expect(folder.contents()).toEqual(unbroken);
});

test('two miners at once add each record once', async () => {
  const folder = newFolder();
  await Promise.all([1, 2].map(() => execa('node', [BIN, ...args], { cwd: folder.root })));
  expect(folder.contents()).toEqual(unbroken);
});
