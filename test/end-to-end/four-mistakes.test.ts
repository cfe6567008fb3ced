import { expect, test } from 'vitest';
import { dataset, record } from '../support/folder.ts';
import { hooked } from '../support/hooked.ts';

// Four mistakes that a published datasheet had to correct. Each is stopped at the commit, then put right.

async function publishing(folder) {
  const commit = await hooked(folder);
  return async () => {
    await folder.run('build');
    folder.git('add', '-A');
    return commit();
  };
}
const spread = Array.from({ length: 20 }, (_, id) => record(id, { repo: `o/p${id}` }));

test('a claim about the distribution that the figures do not support', async () => {
  const claim = 'claims:\n  shape: { text: A few projects supply most records., when: concentration.gini > 0.5 }\n';
  const folder = dataset(spread, claim, { 'answers.md': '## Composition\n\n{{claims.shape}}\n' });
  const publish = await publishing(folder);
  expect(await publish()).toMatchObject({
    exit: 1,
    all: expect.stringMatching(/false-claim.*concentration\.gini is 0\./),
  });

  folder
    .replace('datasheet.yaml', 'A few projects supply most records.', 'No project _dominates_.')
    .replace('datasheet.yaml', '>', '<');
  expect((await publish()).exit).toBe(0);
  expect(folder.read('DATASHEET.md')).toContain('No project _dominates_.');
});

test('implying that there are no email addresses', async () => {
  const claim = 'claims:\n  private: { text: It holds no addresses., when: emails.records == 0 }\n';
  const folder = dataset([record(1, { source_before: '# By team@widget-host.org' })], claim);
  const publish = await publishing(folder);
  expect(await publish()).toMatchObject({ exit: 1, all: expect.stringMatching(/false-claim.*emails\.records is 1/) });

  await folder.ok('redact', 'team@widget-host.org');
  expect((await publish()).exit).toBe(0);
});

test("leaving a doctest's answer in a spec", async () => {
  const source_before = 'def double(x):\n    """Doubles.\n\n    >>> double(21)\n    42\n    """\n';
  const folder = dataset(
    [record(1, { source_before, spec: 'Doubles.\n\n42' })],
    'promises: { appendOnly: true, noDoctests: false }',
  );
  const publish = await publishing(folder);
  await publish();
  folder.replace('datasheet.yaml', 'noDoctests: false', 'noDoctests: true');
  expect(await publish()).toMatchObject({ exit: 1, all: expect.stringMatching(/doctest-in-spec.*"42"/) });

  folder.replace('oracles.jsonl', 'Doubles.\\n\\n42', 'Doubles.');
  expect(await publish()).toMatchObject({ exit: 1, all: expect.stringContaining('not-append-only') });
  await folder.ok('erratum', 'Specs kept the output of doctests.');
  expect((await publish()).exit).toBe(0);
  expect(folder.read('DATASHEET.md')).toMatch(/^- \d{4}-\d\d-\d\d: Specs kept the output of doctests\. \(1 record\)$/m);
});

test('crediting only some of the projects', async () => {
  const elsewhere = dataset(spread.slice(0, 10));
  await elsewhere.ok('build');
  const folder = dataset(spread);
  const publish = await publishing(folder);
  await folder.ok('build');
  folder.write({ 'ATTRIBUTION.md': elsewhere.read('ATTRIBUTION.md') }).git('add', '-A');
  expect(folder.tryGit('commit', '-m', 'Half')).toMatchObject({
    exit: 1,
    all: expect.stringMatching(/ATTRIBUTION\.md:\d+: error \[drift\]/),
  });

  expect((await publish()).exit).toBe(0);
  expect(folder.read('ATTRIBUTION.md').match(/^\| \[o\//gm)).toHaveLength(20);
});
