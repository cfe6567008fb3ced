import { beforeAll, expect, test } from 'vitest';
import { Folder, NO_TEXTS } from '../../../support/folder.ts';
import { Upstream } from '../../../support/upstream.ts';
import { addCommits, MINE_TICKETS, recordsIn, ticketHistory, withTickets } from '../projects.ts';

const FILE = 'datasheet.decisions';
const ERRATUM = '- { text: A record was wrong. }\n';

let upstream: Upstream;
let mined: Record<string, string>;
const mine = (folder, ...args) => folder.json(...MINE_TICKETS, 'a/pear', ...upstream.flags, ...args);
const countsIn = async (folder) => (await mine(folder, '--dry-run')).projects[0].counts;
const withoutTicket = (folder, id) => folder.replace('oracles.jsonl', new RegExp(`.*"${id}".*\\n`), '');

beforeAll(async () => {
  upstream = new Upstream();
  addCommits(upstream, 'a/pear', ticketHistory('a/pear'));
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS });
  await mine(folder);
  mined = folder.contents();
});

test('a record that was never committed is found again, unless an erratum came after it', async () => {
  const folder = withoutTicket(new Folder(mined), 'T-2');
  expect(await countsIn(folder)).toEqual({ duplicate: 2, kept: 1 });
  expect(await countsIn(folder.write({ 'errata.yaml': ERRATUM }))).toEqual({ duplicate: 2, excluded: 1 });
});

test('an erratum keeps out only what had gone by the next run, until its line says otherwise', async () => {
  const folder = withoutTicket(new Folder({ ...mined, 'errata.yaml': ERRATUM }), 'T-2');
  await mine(folder);
  expect(await countsIn(withoutTicket(folder, 'T-3'))).toEqual({ duplicate: 1, excluded: 1, kept: 1 });
  await mine(folder.replace(FILE, '"deleted"', '"restored"'));
  expect(recordsIn(folder).map(({ ticket }) => ticket)).toEqual(['T-1', 'T-2', 'T-3']);
  withoutTicket(folder, 'T-2').write({ 'errata.yaml': ERRATUM + ERRATUM });
  expect(await countsIn(folder)).toEqual({ duplicate: 2, excluded: 1 });
});

test("without a `mined` line, git's history tells of the records that went before an erratum", async () => {
  const folder = new Folder(mined).delete(FILE).commit();
  expect(await countsIn(withoutTicket(folder, 'T-1').commit())).toEqual({ duplicate: 2, kept: 1 });
  withoutTicket(folder, 'T-2').write({ 'errata.yaml': ERRATUM });
  expect(await countsIn(folder)).toEqual({ duplicate: 1, excluded: 2 });
  expect(await countsIn(withoutTicket(folder.commit(), 'T-3'))).toEqual({ excluded: 2, kept: 1 });
});
