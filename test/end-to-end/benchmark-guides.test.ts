import { expect, test } from 'vitest';
import { TICKET_MARK } from '../../src/dataset/records/mined.ts';
import { addCommits, recordsIn } from '../benchmark/mine/projects.ts';
import { folderToMine } from '../support/fixed-projects.ts';
import { Folder, NO_TEXTS } from '../support/folder.ts';
import { followGuide } from '../support/guide.ts';
import { canRunTests } from '../support/python.ts';
import { licenseText, MIT, Upstream } from '../support/upstream.ts';

const words = (body) => `def count(text):\n    """Counts the words of a text."""\n    return ${body}\n`;
const testOf = (name, assertion) => ({
  [`tests/test_${name}.py`]: `import words\n\ndef test_${name}():\n    assert ${assertion}\n`,
});
const FIXED = words('len(text.split())');
const PARSER = [
  { message: 'Start', files: { LICENSE: MIT, 'words.py': words('len(text.split(" "))') } },
  {
    message: 'PAR-1: Count no word in an empty text',
    files: { 'words.py': FIXED, ...testOf('empty', 'words.count("") == 0') },
  },
  {
    message: 'PAR-2: Add first',
    files: {
      'words.py': `${FIXED}\ndef first(text):\n    return text.split()[0]\n`,
      ...testOf('first', 'words.first("a b") == "a"'),
    },
  },
  {
    message: 'Read lines too',
    files: {
      'lines.py': 'END = "\\n"\n',
      'pages.py': 'END = "\\f"\n',
      ...testOf('lines', 'words.count("a\\nb") == 2'),
    },
  },
];

test.skipIf(!canRunTests)('mine.md prints what it shows, and keeps the one fix', async () => {
  const top = folderToMine();
  const clones = new Upstream({}, top.sub('clones', { '.keep': '' }).root);
  addCommits(clones, 'acme/parser', PARSER);
  addCommits(clones, 'acme/charts', [{ message: 'Start', files: { LICENSE: licenseText('GPL-3.0-only') } }]);
  const mined = top.sub('fixes');
  mined.env = top.env;
  await followGuide('docs/mine.md', mined);
  expect(recordsIn(mined)).toMatchObject([{ unit: 'count', fail_to_pass: ['tests/test_empty.py::test_empty'] }]);
});

test.skipIf(!canRunTests)('run.md prints what it shows, and its answer is resolved', async () => {
  const top = folderToMine();
  addCommits(new Upstream({}, top.sub('clones', { '.keep': '' }).root), 'acme/parser', PARSER);
  const mined = top.sub('fixes', { 'datasheet.yaml': '' });
  mined.env = top.env;
  await mined.ok('mine', 'acme/parser', '--mirror', '../clones');
  await followGuide('docs/run.md', mined);
  expect(JSON.parse(top.read('report.json')).resolved_instances).toBe(1);
});

test('evaluate.md prints what it shows', async () => {
  const clones = new Upstream();
  // Each project's last commit adds these files, which the audit flags as a large change.
  const manyFiles = Object.fromEntries([...'abcdef'].map((name) => [`${name}.py`, name]));
  const trees = [...Array(9).fill({}), manyFiles];
  const records = ['parser', 'charts', 'mailer', 'router'].flatMap((name, project) =>
    clones.project(`acme/${name}`, ...trees).map(({ repo, commit }, index) => ({
      record: { id: `${name}-${index + 1}`, repo, commit, date: `2024-${String(index + 1).padStart(2, '0')}-15` },
      isSolved: (index * 3) % 10 < 4 + project,
    })),
  );
  const corpus = records.map(({ record }) => record);
  const config = `dataset: { name: Widget fixes, version: v1.1 }\n${NO_TEXTS}`;
  const top = new Folder({});
  const tickets = [
    ['PAR-1', 'acme/parser', '2024-02-10', ['words.py']],
    ['PAR-2', 'acme/parser', '2024-05-02', ['words.py', 'lines.py']],
    ['PAR-2', 'acme/charts', '2024-05-03', ['axis.py']],
    ['PAR-3', 'acme/parser', '2024-06-20', ['pages.py']],
  ];
  top.sub('tickets', {
    'datasheet.yaml': `dataset: { name: Widget tickets }\nroles: { paths: paths }\n${NO_TEXTS}`,
    'oracles.jsonl': tickets.map(([ticket, repo, date, paths], id) => ({
      id,
      ticket,
      repo,
      date,
      paths,
      matched_by: TICKET_MARK,
    })),
    'answers.jsonl': [
      { id: 'PAR-2', paths: ['words.py', 'axis.py'] },
      { id: 'PAR-1', paths: [] },
      { id: 'PAR-3', paths: ['pages.py', 'lines.py'] },
    ],
  });
  const dataset = top.sub('fixes', { 'datasheet.yaml': config, 'oracles.jsonl': corpus.slice(0, -2) });
  dataset.commit().git('tag', 'v1.0');
  await dataset.append(...corpus.slice(-2)).ok('audit', ...clones.flags);
  const rows = records.map(({ record, isSolved }) => `${record.id},${isSolved},${isSolved ? 0 : 1}\n`);
  const solvedIds = (isChanged) =>
    records.flatMap(({ record, isSolved }, index) => (isSolved === isChanged(index) ? [] : `${record.id}\n`)).join('');
  dataset.write({
    'run-2.txt': solvedIds((index) => index % 7 === 0),
    'run-3.txt': solvedIds((index) => index % 9 === 0),
    'baseline.txt': solvedIds((index) => index % 3 === 1),
  });
  await followGuide('docs/evaluate.md', dataset.write({ 'results.csv': `id,resolved,exit_code\n${rows.join('')}` }));
});
