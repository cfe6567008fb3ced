import { expect, test } from 'vitest';
import { NO_TEXTS } from '../../../support/folder.ts';
import { Upstream } from '../../../support/upstream.ts';
import { addCommits, idsIn, MINE_TICKETS, ticketHistory, withTickets } from '../projects.ts';

test('if no project is drawn, the held-out file is empty, and only the salt is missed', async () => {
  const upstream = new Upstream();
  addCommits(upstream, 'a/plum', ticketHistory('a/plum'));
  const folder = withTickets({
    'datasheet.yaml': `${NO_TEXTS}promises: { heldOut: private/held.jsonl }\nmine: { heldOut: 0.000000001 }\n`,
  });
  const mine = [...MINE_TICKETS, 'a/plum', ...upstream.flags];
  await folder.ok(...mine, '--limit', '1');
  expect(folder.read('private/held.jsonl')).toBe('');
  expect((await folder.json('check')).codes.filter((code) => code.startsWith('held-out'))).toEqual([]);

  await folder.ok(...mine);
  expect(idsIn(folder)).toHaveLength(3);
  expect((await folder.delete('.mining').failure(...mine)).message).toContain('salt.json is not here');
});
