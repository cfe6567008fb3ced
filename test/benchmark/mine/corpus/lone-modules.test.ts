import { expect, test } from 'vitest';
import { NO_TEXTS } from '../../../support/folder.ts';
import { Upstream } from '../../../support/upstream.ts';
import { addCommits, MINE_TICKETS, recordsIn, ticketHistory, withTickets } from '../projects.ts';

test('records are mined into a corpus of modules on their own, which keeps those', async () => {
  const upstream = new Upstream();
  addCommits(upstream, 'a/pear', ticketHistory('a/pear'));
  const module = { id: 'm-1', module: 'm', license: 'MIT', source_before: 'x = 0\n', source_after: 'x = 1\n' };
  const folder = withTickets({ 'datasheet.yaml': NO_TEXTS, 'oracles.jsonl': [module] });
  await folder.ok(...MINE_TICKETS, 'a/pear', ...upstream.flags);
  expect(recordsIn(folder)).toMatchObject([module, { ticket: 'T-1' }, { ticket: 'T-2' }, { ticket: 'T-3' }]);
  await folder.ok('check');
});
