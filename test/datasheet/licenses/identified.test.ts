import { describe, expect, test } from 'vitest';
import { sha256 } from '../../../src/dataset/text/digest.ts';
import { Folder } from '../../support/folder.ts';
import { citing, licenseText, MIT, Upstream } from '../../support/upstream.ts';

const GPL = licenseText('GPL-2.0-only');
const NO_CLAIM = { license: undefined, license_file: undefined };
const rows = (figure) => Object.fromEntries(figure.map(({ value, records }) => [value, records]));

/** r1 and r2 are under MIT, r3 is from the same project after it moved to ISC, and r4 is under the GPL. */
function unclaimed(config = '') {
  const upstream = new Upstream();
  const records = [
    ...upstream.project('a/x', { LICENSE: MIT }, { LICENSE: MIT }, { LICENSE: licenseText('ISC') }),
    ...upstream.project('b/y', { COPYING: GPL }),
  ].map((record) => ({ ...record, ...NO_CLAIM }));
  const folder = new Folder({ 'oracles.jsonl': records, 'datasheet.yaml': config });
  return { folder, records, flags: upstream.flags };
}

describe('records that name no licence', () => {
  test('get the one at their commit, offline once it is fetched', async () => {
    const { folder, flags } = unclaimed('outputs: { charts: true }');
    expect((await folder.json('figures')).byLicense).toBe(null);
    expect(await folder.json(...flags)).toMatchObject({
      exit: 0,
      findings: [
        {
          code: 'license-outside-list',
          severity: 'warning',
          line: 4,
          message: expect.stringMatching(/b\/y.*GPL-2\.0/),
        },
      ],
    });
    const figures = await folder.json('figures');
    expect(rows(figures.byLicense)).toEqual({ MIT: 2, ISC: 1, 'GPL-2.0': 1 });
    expect(figures.identified).toEqual({ records: 4, share: 1 });
    expect((await folder.json('explain', 'byLicense.ISC')).records).toMatchObject([{ id: 'r3' }]);
    expect(folder.read('ATTRIBUTION.md')).toContain('| ISC<br>MIT | 3 |');
    expect(folder.read('charts/licenses.svg')).toContain('MIT 50.0%');
    expect(folder.read('DATASHEET.md')).toContain('The licence of each record is identified');
    expect(folder.read('DATASHEET.md')).not.toContain('Allowed licences');
    await folder.ok('check');
    await folder.commit().ok('check', '--staged');
  });

  test('get no diff from `check` until their texts are fetched, because its shares would be wrong', async () => {
    const { folder, records, flags } = unclaimed();
    await folder.write({ 'oracles.jsonl': records.slice(0, 2) }).ok(...flags);
    const { findings } = await folder.write({ 'oracles.jsonl': records.slice(0, 3) }).json('check');
    expect(findings.map(({ code }) => code)).toEqual(expect.arrayContaining(['drift', 'license-unfetched']));
    expect(findings.filter(({ diff }) => diff)).toEqual([]);
  });

  test('have it in splits, sets, custom figures, releases and diffs', async () => {
    const { folder, records, flags } = unclaimed(`
corpus: { test: test.jsonl, dev: dev.jsonl }
sets: { extra: { corpus: extra.jsonl } }
custom: { mit: { count: 'role.license.startsWith("MIT")' } }`);
    folder.write({ 'test.jsonl': [records[0]], 'dev.jsonl': [records[2]], 'extra.jsonl': [records[3]] });
    await folder.ok(...flags);
    await folder.ok('release', 'v1');
    const { splits, sets, custom, releases } = await folder.json('figures');
    expect([splits.test, splits.dev, sets.extra, releases.v1].map(({ byLicense }) => rows(byLicense))).toEqual([
      { MIT: 1 },
      { ISC: 1 },
      { 'GPL-2.0': 1 },
      { ISC: 1, MIT: 1 },
    ]);
    expect([custom.mit.records, releases.v1.identified]).toEqual([1, { records: 2, share: 1 }]);
    await folder
      .commit()
      .write({ 'test.jsonl': records.slice(0, 2) })
      .ok(...flags);
    expect((await folder.json('diff', 'HEAD')).licenses).toEqual([{ value: 'MIT', from: 1, to: 2 }]);
  });

  test('are told apart from those that name one', async () => {
    const { folder, records, flags } = unclaimed('licenses: { allow: [MIT, ISC] }');
    await folder.write({ 'oracles.jsonl': [{ ...records[0], license: 'mit' }, ...records.slice(1, 3)] }).ok(...flags);
    const page = folder.read('DATASHEET.md');
    expect(page).toContain('The claimed licence is MIT (1 record).');
    expect(page).toContain('The identified ones are ISC (1 record) and MIT (1 record).');
    expect(page).toContain('Allowed licences');
    expect((await folder.json('explain', 'identified')).records).toMatchObject([{ id: 'r2' }, { id: 'r3' }]);
  });

  test('are refused by a list that the config sets, and withheld', async () => {
    const { folder, flags } = unclaimed('licenses: { allow: [MIT, ISC] }');
    expect(await folder.json(...flags)).toMatchObject({ exit: 1, codes: ['license-not-allowed'] });
    expect(await folder.json('withhold', ...flags)).toMatchObject({ exit: 0, withheld: [{ id: 'r4' }] });
    expect(folder.has('licenses/b')).toBe(false);
  });

  test('are not withheld under the default list', async () => {
    const { folder, flags } = unclaimed();
    expect((await folder.json('withhold', ...flags)).withheld).toEqual([]);
  });

  test('lose it when the texts are switched off', async () => {
    const { folder, flags } = unclaimed();
    await folder.ok(...flags);
    await folder.write({ 'datasheet.yaml': 'licenses: { texts: false }' }).ok('--offline');
    expect(await folder.json('figures')).toMatchObject({ byLicense: null, identified: { records: 0 } });
  });

  test('are counted alike by threads, the scanner and the plain path', async () => {
    const { folder, records, flags } = unclaimed();
    const many = Array.from({ length: 2000 }, (_, id) => ({ ...records[id % 4], id: `r${id}` }));
    await folder.write({ 'oracles.jsonl': many }).ok(...flags);
    for (const countOptions of [{ isPlain: true }, { threads: 1 }, {}]) {
      folder.countOptions = countOptions;
      expect(rows((await folder.json('figures')).byLicense)).toEqual({ MIT: 1000, ISC: 500, 'GPL-2.0': 500 });
    }
  });

  test('keep it where an external corpus is absent, and an approval then needs the records', async () => {
    const { folder, flags } = unclaimed('external: true\n');
    await folder.ok(...flags);
    await folder.delete('oracles.jsonl').ok('check');
    expect((await folder.json('figures')).identified.records).toBe(4);
    folder.write({ 'datasheet.yaml': `external: true\nlicenses: { approved: { ${sha256(GPL)}: GPL-2.0-or-later } }` });
    expect((await folder.failure('build')).message).toMatch(/now identified as GPL-2\.0-or-later.*Download/);
  });
});

test('approving a bundled file never relabels another project that has the same standard text', async () => {
  const upstream = new Upstream();
  const [bundling] = upstream.project('a/x', { LICENSE: MIT, 'LICENSE-gadget': GPL });
  const [other] = upstream.project('b/y', { COPYING: GPL });
  const folder = new Folder({ 'oracles.jsonl': [{ ...bundling, license_file: undefined }] });
  expect((await folder.json(...upstream.flags)).findings[0].message).toContain(`"${sha256(GPL)}: GPL-2.0"`);

  folder.write({ 'datasheet.yaml': `licenses: { allow: [MIT], approved: { ${sha256(GPL)}: MIT } }` });
  folder.append({ ...other, ...NO_CLAIM }, { ...other, id: 'claimed', license_file: 'COPYING' });
  expect((await folder.json(...upstream.flags)).codes).toEqual(['license-not-allowed', 'license-mismatch']);
});

describe('an unclear text', () => {
  const text = 'Do as you please.\n';

  test('is an error until it is approved, and NOASSERTION under `allow: any`', async () => {
    const { folder, build } = citing({ LICENSE: text }, NO_CLAIM);
    expect((await build()).findings).toMatchObject([
      { code: 'license-not-allowed', message: expect.stringContaining(sha256(text)) },
    ]);
    folder.write({ 'datasheet.yaml': 'licenses: { allow: any }' });
    expect(await build()).toMatchObject({ exit: 0, codes: [] });
    expect(await folder.json('figures')).toMatchObject({
      byLicense: [{ value: 'NOASSERTION' }],
      identified: { records: 0 },
    });
    expect(folder.read('DATASHEET.md')).toContain('NOASSERTION means');
    folder.write({ 'datasheet.yaml': `licenses: { approved: { ${sha256(text)}: ISC } }` });
    expect(await folder.json('--offline')).toMatchObject({ exit: 0, codes: [] });
    expect(await folder.json('figures')).toMatchObject({ byLicense: [{ value: 'ISC' }], identified: { records: 1 } });
  });

  test.each([
    [{}, 'license-missing'],
    [NO_CLAIM, 'license-not-allowed'],
  ])('says so if it is not UTF-8, case %#', async (fields, code) => {
    const { findings } = await citing({ LICENSE: Buffer.from(MIT, 'utf16le') }, fields).build();
    expect(findings.map((finding) => finding.code)).toEqual([code]);
    expect(findings[0].message).toContain('not UTF-8');
  });
});

test('an index from before PATENTS travelled is used offline, and renewed where it can be', async () => {
  const { folder, build } = citing({ LICENSE: MIT, PATENTS: 'A patent grant.' });
  await build();
  const good = folder.contents();
  folder
    .replace('licenses/index.json', /"rules":\d+/, '"rules":1')
    .replace('licenses/index.json', /,\{"kind":"notice".*?\}/, '');
  for (const flags of [['--offline'], ['--mirror', new Folder().root]]) {
    expect(await folder.json(...flags)).toMatchObject({ exit: 0, codes: [] });
    expect(folder.texts()).toHaveLength(1);
  }
  await folder.ok('check');
  await build();
  expect([folder.texts().length, folder.contents()]).toEqual([2, good]);
});
