import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { countLines, splitLines } from '../../../../src/dataset/corpus/lines.ts';
import { countRecords } from '../../../../src/dataset/count/count-records.ts';
import {
  INPUT_BYTES,
  MAX_FIELDS,
  MAX_GROUPS,
  MAX_VALUE_BYTES,
  MAX_VALUE_GROUPS,
} from '../../../../src/dataset/count/scanner/protocol.ts';
import { WasmScanner } from '../../../../src/dataset/count/scanner/wasm-scanner.ts';
import { openDataset } from '../../../../src/dataset/open.ts';
import { collectItems, readingOnly } from '../../../../src/dataset/records/collector.ts';
import { recordDigest, valueDigest } from '../../../../src/dataset/records/record-digest.ts';
import { dataset, Folder, record } from '../../../support/folder.ts';
import { badDate, damage, date, lineEnd, lines, prose, quoted } from '../../../support/json-lines.ts';
import { measured, plainly } from '../../../support/measured.ts';
import { SCANNER_RUNS } from '../../../support/search.ts';

const numRuns = SCANNER_RUNS;
const timeout = Math.max(120_000, 100 * numRuns);

async function expectAgreement(folder) {
  const plain = await plainly(folder);
  expect(await measured(folder)).toEqual(plain);
  return plain;
}

/** The numbers of the lines that the WebAssembly scanner rejects. */
function refusedIn(bytes) {
  const refused = [];
  const wasmScanner = WasmScanner.take();
  wasmScanner.host = {
    onShape: (_, plan) => wasmScanner.write(plan, [1, ...Array(10).fill(0)]),
    onRejectedLine: () => refused.push(wasmScanner.line),
    ...{ onGroup() {}, onRecord() {}, takeGroups() {}, takeKeyBatch() {} },
  };
  wasmScanner.load([bytes]);
  wasmScanner.scan(1, 0);
  wasmScanner.release();
  return refused;
}

function isRecord(bytes) {
  try {
    return Object.keys(JSON.parse(bytes.toString())).length > 0 && bytes.toString().trimStart().startsWith('{');
  } catch {
    return false;
  }
}

describe('against JSON.parse', { timeout }, () => {
  test('a line is accepted exactly if it parses as an object with a field', () => {
    const seen = { accepted: 0, refused: 0 };
    fc.assert(
      fc.property(lines, fc.array(damage, { maxLength: 8 }), (texts, faults) => {
        const whole = texts.map((text) => Buffer.from(`${text}\n`));
        const damaged = faults.map((fault, index) => fault(whole[index % whole.length]));
        for (const { bytes } of splitLines(Buffer.concat([...whole, ...damaged]), 1)) {
          const isAccepted = refusedIn(bytes).length === 0;
          expect(isAccepted, bytes.toString()).toBe(isRecord(bytes));
          seen[isAccepted ? 'accepted' : 'refused']++;
        }
      }),
      { numRuns },
    );
    expect(Math.min(seen.accepted, seen.refused)).toBeGreaterThan(numRuns);
  });

  test('a damaged line is refused though the line before it had the same names', () => {
    fc.assert(
      fc.property(lines, damage, ([text], fault) => {
        const bytes = Buffer.concat([Buffer.from(`${text}\n`), fault(Buffer.from(`${text}\n`))]);
        const bad = splitLines(bytes, 1).flatMap((piece) => (isRecord(piece.bytes) ? [] : piece.line));
        expect(refusedIn(bytes)).toEqual(expect.arrayContaining(bad));
      }),
      { numRuns: 5 * numRuns },
    );
  });

  test.each([
    '01',
    '1.',
    '.5',
    '+1',
    '1e',
    '-',
    'tru',
    'falsy',
    'nul',
    'NaN',
    '[1,]',
    '{"a":1,}',
    '"\\x"',
    '"\\u12g4"',
    '"\t"',
  ])('%s is not a value', (value) =>
    expect(refusedIn(Buffer.from(`{"a": 1}\n{"a": ${value}}\n{"a": 2}\n`))).toEqual([2]),
  );
});

describe('against the plain path', { timeout }, () => {
  const TABLE = { 'projects.csv': 'name,language,since\na/b,Go,2012-01-01\na/c,,2019-12-31\n' };
  const CONFIGS = {
    'the usual roles': '',
    'nested and joined roles':
      'roles: { id: { from: [id, commit] }, language: meta.kind, date: meta.when, fingerprint: meta.kind }',
    'a side table':
      'projects: { from: projects.csv, key: name }\nroles: { date: project.since, language: project.language }',
    'patterns, custom figures and promises': `licenses: { texts: false }
roles: { granularity: { from: repo, match: '/(.)' }, validated: meta.when }
dataset: { snapshot: 2030-01-01 }
custom: { sizes: { stats: 'size(record)' } }
promises: { noAuthorMetadata: true }`,
    'figures that read a few fields and roles': `projects: { from: projects.csv, key: name }
custom:
  notes: { count: has(record.notes) && record.notes != null }
  kinds: { by: 'has(record.meta) ? record.meta.kind : role.language', custom: { ids: { distinct: role.id } } }
  days: { values: role.date, where: role.license != null && project.language != "" }
  tests: { count: role.tests != null && size(role.tests) > 1 }`,
  };

  test.each(Object.entries(CONFIGS))('figures, claims, findings and errors agree with %s', async (_, config) => {
    const folder = new Folder({ 'datasheet.yaml': config, ...TABLE });
    let passed = 0;
    await fc.assert(
      fc.asyncProperty(lines, lineEnd, fc.option(damage, { freq: 2 }), async (texts, end, fault) => {
        const bytes = Buffer.from(texts.join(end));
        if ((await expectAgreement(folder.write({ 'oracles.jsonl': bytes }))).figures) passed++;
        if (fault) await expectAgreement(folder.write({ 'oracles.jsonl': fault(bytes) }));
      }),
      { numRuns },
    );
    expect(passed).toBeGreaterThan(numRuns / 5);
  });

  test('a record is hashed as if it had been parsed', async () => {
    const folder = dataset([]);
    const digests = readingOnly({}, collectItems(recordDigest));
    await fc.assert(
      fc.asyncProperty(lines, async (texts) => {
        const corpus = {
          ...(await openDataset({ cwd: folder.write({ 'oracles.jsonl': texts.join('\n') }).root })),
          roles: [],
        };
        expect(await countRecords(corpus, digests)).toEqual(
          await countRecords({ ...corpus, countOptions: { isPlain: true } }, digests),
        );
      }),
      { numRuns },
    );
  });

  test('no doctest and no author is missed', async () => {
    const folder = dataset([], 'promises: { noDoctests: true, noAuthorMetadata: true }');
    const spec = fc.constantFrom('"Adds."', '">>> f()"', '"\\u003e\\u003E> f()"', '"Gives\\n42"');
    const source = fc.constantFrom('"x"', '">>> f()\\n42"', '"\\u003e\\u003e\\u003e f()\\n42"');
    const name = fc.constantFrom('note', 'author', 'author_email', 'commit.author.name', 'authors');
    const value = fc.constantFrom(
      '"Ada"',
      '"7"',
      '7',
      'null',
      '["Ada"]',
      '[{"committer": "Ada"}]',
      '{"author": {"id": 1}}',
    );
    const line = fc
      .tuple(spec, source, name, value)
      .map(([a, b, c, d]) => `{"spec": ${a}, "source_before": ${b}, "${c}": ${d}}\n`);
    const codes = new Set();
    await fc.assert(
      fc.asyncProperty(fc.array(line, { minLength: 6 }), async (texts) => {
        const { findings } = await expectAgreement(folder.write({ 'oracles.jsonl': texts.join('') }));
        for (const { code } of findings) codes.add(code);
      }),
      { numRuns },
    );
    expect([...codes].sort()).toEqual(['author-metadata', 'doctest-in-spec']);
  });

  test.each([
    ['whole fields', ''],
    ['joined fields', 'roles: { source: { from: [source_before, note] } }'],
    ['a part of a field', 'roles: { source: { from: source_before, match: "([^!]*)!?([^]*)" } }'],
  ])("no doctest's output is missed in %s, however it is written", async (_, roles) => {
    const folder = dataset([], `promises: { noDoctests: true }\n${roles}`);
    const output = fc.constantFrom('42', '"a\\b"', 'é/😀', 'a/b', 'a!b', 'a', '\u0001\t.', '\uD800');
    const code = fc.tuple(fc.nat(40), output).map(([indent, text]) => `x\n${' '.repeat(indent)}>>> f()\n${text}`);
    const spec = output.map((text) => `Gives\n ${text} \n`);
    const [anyCode, anySpec] = [fc.oneof(quoted(code), fc.constantFrom('null', '7', '"x"')), quoted(spec)];
    const line = fc
      .tuple(anySpec, quoted(code), anyCode)
      .map(([a, b, c]) => `{"spec": ${a}, "source_before": ${b}, "source_after": ${c}, "note": "b"}\n`);
    const seen = { found: 0, clean: 0 };
    await fc.assert(
      fc.asyncProperty(fc.array(line, { minLength: 40, maxLength: 40 }), async (texts) => {
        const { findings } = await expectAgreement(folder.write({ 'oracles.jsonl': texts.join('') }));
        seen.found += findings.length;
        seen.clean += texts.length - findings.length;
      }),
      { seed: 1, numRuns: 20 },
    );
    expect(Math.min(seen.found, seen.clean)).toBeGreaterThan(20);
  });

  test('no address and no licence header is missed, however long the text round it', async () => {
    const folder = dataset([]);
    const found = { addresses: 0, headers: 0 };
    await fc.assert(
      fc.asyncProperty(fc.array(prose, { minLength: 20, maxLength: 20 }), async (texts) => {
        const records = texts.map((text, id) => record(id, { license: 'ISC', code: text }));
        const { figures, findings } = await expectAgreement(folder.write({ 'oracles.jsonl': records }));
        found.addresses += figures.emails.occurrences;
        found.headers += findings.length;
      }),
      { numRuns },
    );
    expect(Math.min(found.addresses, found.headers)).toBeGreaterThan(numRuns / 2);
  });

  test.each([
    ['a name in brackets after an address', `${'x '.repeat(2000)}a@b.de(Ada Lovelace) ${'x '.repeat(2000)}`, 1, 0],
    [
      'a header at the end of a head of escapes',
      `${'é'.repeat(2960)} SPDX-License-Identifier: ISC\n${'x '.repeat(99)}`,
      0,
      1,
    ],
  ])('the excerpt keeps %s', async (_, code, addresses, headers) => {
    const line = JSON.stringify(record(1, { code })).replaceAll('é', '\\u00e9');
    const { figures, findings } = await expectAgreement(dataset(line));
    expect([figures.emails.records, findings.length]).toEqual([addresses, headers]);
  });

  test('dates give the same years, first and last, and a bad one is found among them', async () => {
    const folder = dataset([], 'dataset: { snapshot: 2030-01-01 }');
    await fc.assert(
      fc.asyncProperty(fc.array(date, { minLength: 40, maxLength: 40 }), badDate, async (dates, bad) => {
        const write = (all) => folder.write({ 'oracles.jsonl': all.map((each) => `{"date": ${each}}\n`).join('') });
        expect((await expectAgreement(write(dates))).figures.records).toBe(40);
        await expectAgreement(write([...dates, bad]));
        const pairs = [...dates, bad].map((each, index) => `{"date": ${dates[index % 7]}, "authored_at": ${each}}\n`);
        for (const some of [pairs.slice(0, -1), pairs])
          await expectAgreement(folder.write({ 'oracles.jsonl': some.join('') }));
      }),
      { numRuns },
    );
  });
});

test('a field is a date only if all its values are, wherever the other value is', { timeout }, async () => {
  const good = ['2020-02-29', '2021-12-31', '2016-06-15 10:00:00', '2016-06-15T10:00:00.123456789-03:30'].map(
    (text) => `"${text}"`,
  );
  good.push('"2016-06-15T10:00:00\\u002B01:00"', '"2016-06-15T24:00:00Z"', 'null', '""');
  const bad = [
    '2019-02-29',
    '2016-09-31',
    '2016-06-00',
    '0999-06-15',
    '2016-06-15 notes',
    '2016-06-15T10:00:00Z!',
    ' ',
  ];
  bad.push('2016-06-15T10:00:00.1234567890+01:00', '2016-06-15T10:00:00+19:00', '2016-06-15T10:60:00', 'x'.repeat(300));
  const folder = dataset([]);
  const dateFieldsOf = async (values) => {
    const text = values.map((value, id) => `{"id": ${id}, "seen": ${value}, "due": "2024-01-31"}\n`).join('');
    return (await expectAgreement(folder.write({ 'oracles.jsonl': text }))).coverage.dateFields;
  };
  expect(await dateFieldsOf(good)).toEqual(['due', 'seen']);
  for (const value of [...bad.map((text) => `"${text}"`), '20160615']) {
    expect(await dateFieldsOf([...good, value, ...good]), value).toEqual(['due']);
    expect(await dateFieldsOf([value, ...good]), value).toEqual(['due']);
  }
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(date, badDate), { maxLength: 3 }), async (values) => {
      await dateFieldsOf([good[1], ...values]);
    }),
    { numRuns },
  );
});

describe('past a limit of the scanner', () => {
  const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}`, index]));
  const nested = (levels) => (levels === 0 ? 'ada@python.org' : [nested(levels - 1)]);

  test.each([
    ['a long line', { code: `${'x '.repeat(INPUT_BYTES)}ada@python.org` }],
    ['many fields', { ...many(MAX_FIELDS), code: 'ada@python.org' }],
    ['deep nesting', { code: nested(100) }],
  ])('%s is parsed instead', async (_, fields) => {
    const { figures } = await expectAgreement(dataset([record(1), record(2, fields), record(1)]));
    expect(figures).toMatchObject({ records: 3, duplicates: 1, emails: { records: 1 } });
  });

  test('more groups than it holds at once are all counted', async () => {
    const count = MAX_GROUPS + 500;
    const records = Array.from({ length: count + 100 }, (_, id) => ({
      id: id % (count + 99),
      repo: `a/p${id % count}`,
    }));
    const { figures } = await measured(dataset(records));
    expect(figures).toMatchObject({ records: count + 100, projects: count, duplicates: 1 });
    expect(figures.byProject.filter((row) => row.records === 2)).toHaveLength(100);
  });
});

describe('custom figures of records that agree in what is read', () => {
  const CUSTOM = `custom:
  large: { count: record.size > 1 }
  sizes: { stats: record.size, where: role.license == "MIT" }
  notes: { distinct: record.note }
  tags: { each: record.tags, by: item, custom: { firsts: { count: item == "a" }, sizes: { values: record.size } } }
  lists: { by: record.tags, custom: { letters: { each: record.tags, count: item != "b" } } }`;
  const varied = (count, noteOf) =>
    Array.from({ length: count }, (_, id) =>
      record(id, {
        size: id % 4,
        tags: [[], ['a'], ['a', 'b', 'a']][id % 3],
        note: noteOf(id),
        ...(id % 7 || { x: 1 }),
      }),
    );

  test.each([
    ['few values', 200, (id) => `n${id % 2}`],
    ['some long values', 200, (id) => 'n'.repeat((id % 5) * (MAX_VALUE_BYTES >> 1))],
    ['too many values', 2 * MAX_VALUE_GROUPS, (id) => `n${id % 3 ? id : 0}`],
  ])('count every record, with %s', async (_, count, noteOf) => {
    const { figures } = await expectAgreement(dataset(varied(count, noteOf), CUSTOM));
    expect(figures.custom.large.records).toBe(count / 2);
  });

  test('fail at the first record that an expression fails on', async () => {
    const records = varied(50, () => 'n').map((each, id) => (id % 20 === 19 ? { ...each, size: 'big' } : each));
    expect((await expectAgreement(dataset(records, CUSTOM))).error.line).toBe(20);
  });

  test("read each record's own verdict, even in a row that counts items", async () => {
    const records = varied(12, () => 'n');
    const passed = { id: 'r1', project: 'a/b', digest: valueDigest(records[1]), reason: '', interpreter: null };
    const config = `custom: { tags: { each: record.tags, by: item, custom: { passed: { count: verdict == "PASS" } } } }`;
    const folder = dataset(records, config, { 'verdicts.jsonl': [{ ...passed, verdict: 'PASS' }] });
    expect((await expectAgreement(folder)).figures.custom.tags.map((row) => row.passed.records)).toEqual([1, 0]);
  });
});

test('lines are counted as they are split, wherever a block is cut', () => {
  const parts = fc.array(fc.string({ unit: fc.constantFrom('a', '\r', '\n'), minLength: 1 }), { minLength: 1 });
  fc.assert(
    fc.property(parts, (texts) => {
      const expected = texts.join('').match(/a*(\r\n|\r|\n)|a+$/g).length;
      expect(countLines(texts.map((text) => Buffer.from(text)))).toBe(expected);
    }),
  );
});
