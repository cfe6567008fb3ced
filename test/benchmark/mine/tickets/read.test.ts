import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readTickets } from '../../../../src/benchmark/mine/tickets/read.ts';
import { parseConfig } from '../../../../src/dataset/config/config.ts';
import { Folder } from '../../../support/folder.ts';

const read = (file, content, config = '') =>
  readTickets(new Folder({ [file]: content }).root, file, parseConfig(config));
const json = (value) => JSON.stringify(value, null, 1);
const JIRA_CSV = '\uFEFFSummary,Issue id,Labels,Labels,Issue key\r\nIt fails,9001,a,b,CLI-12\r\n';
const JIRA_PAGE = { startAt: 0, issues: [{ id: '9001', key: 'CLI-12', fields: { summary: 'It fails' } }] };

test.each([
  ["Jira's CSV, which repeats columns", 't.csv', JIRA_CSV, 'CLI-12'],
  ['the same, compressed', 't.csv.gz', gzipSync(JIRA_CSV), 'CLI-12'],
  ["Jira's REST answer", 't.json', json(JIRA_PAGE), 'CLI-12'],
  ['pages of it that overlap', 't.jsonl', [JIRA_PAGE, JIRA_PAGE], 'CLI-12'],
  ['GitHub', 't.json', json([{ id: 9001, number: 12, title: 'It fails' }]), '12'],
  ["GitLab's API", 't.jsonl', [{ id: 9001, iid: 12, title: 'It fails' }], '12'],
  ["GitLab's CSV", 't.csv', 'Title,Issue ID\nIt fails,12\n', '12'],
  ["Bugzilla's CSV", 't.csv', 'bug_id,short_desc\n12,It fails\n', '12'],
  ["Bugzilla's API", 't.json', json({ bugs: [{ id: 12, summary: 'It fails' }], faults: [] }), '12'],
  [
    'Linear',
    't.json',
    json({ data: { issues: { nodes: [{ id: 'f3', identifier: 'E-1', title: 'It fails' }] } } }),
    'E-1',
  ],
  ['one ticket', 't.json', json({ number: 12, title: 'It fails', labels: [{ id: 1 }] }), '12'],
  ['a number as a spreadsheet shows it', 't.tsv', 'ID\tTitle\n#1,234\t It fails \n', '1234'],
])('reads %s', async (_, file, content, id) => {
  expect(await read(file, content, 'jsonRecords: rows')).toEqual([{ id, title: 'It fails' }]);
});

test.each([
  ['t.csv', 'id,state\n1,open\n', 2, /No column holds the ticket's title.*"id" and "state"/],
  ['t.csv', 'Key,Summary,Labels,Labels\nA-1,"x\ny",,\n,z,,\n', 4, /"Key" is empty/],
  ['t.csv', 'id,title\n1,x\n1,y\n', 3, /another title at t.csv:2/],
  ['t.csv', 'id,title\n', undefined, /no tickets/],
  [
    't.json',
    '{"issues": [\n{"key": "A-1", "title": "x"},\n{"key": "A-2", "title": {}}]}',
    3,
    /holds a list or an object/,
  ],
])('says where %s is wrong: %j', async (file, content, line, message) => {
  await expect(read(file, content)).rejects.toMatchObject({ file, line, message: expect.stringMatching(message) });
});

test('an object with two lists is read once the config names one', async () => {
  const content = json({ open: [{ id: 1, title: 'x' }], closed: [{ id: 2, title: 'y' }] });
  await expect(read('t.json', content)).rejects.toThrow('`jsonRecords: { t.json: FIELD }`');
  expect(await read('t.json', content, 'jsonRecords: { t.json: closed }')).toEqual([{ id: '2', title: 'y' }]);
});
