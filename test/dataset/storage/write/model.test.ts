// Runs random sequences of edits, commits and kills, and after each one checks two things: that every record is
// somewhere, and that `check` passes only on a fresh and true page. Set MODEL_MINUTES=30 for a long search, and
// MODEL_SEED for different sequences.

import { cpSync, renameSync } from 'node:fs';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../../src/dataset/config/config.ts';
import { coveringEntry } from '../../../../src/dataset/config/removed.ts';
import { valueDigest } from '../../../../src/dataset/records/record-digest.ts';
import { BIN, dataset, Folder, jsonLines, record } from '../../../support/folder.ts';
import { killAt } from '../../../support/kill.ts';

const minutes = Number(process.env.MODEL_MINUTES ?? 0);
const CONFIG = `corpus: data/*.jsonl
sets: { extra: { corpus: extra.jsonl } }
promises: { unique: true, appendOnly: true, noAuthorMetadata: true }
`;
const DOCUMENTS = ['DATASHEET.md', 'ATTRIBUTION.md'];
const OUTPUTS = [...DOCUMENTS, 'datasheet.lock.json'];
const PROJECTS = ['alpha/one', 'bravo/two', 'carol/three'];
const KINDS = {
  plain: {},
  refused: { license: 'GPL-3.0-only' },
  address: { note: 'Ask jane@corp.io' },
  author: { author_email: 'jane@corp.io' },
  repeat: { id: 'r0' },
};
const CHANGING_CALLS = ['renameSync', 'linkSync', 'appendFileSync', 'rmSync', 'writeFileSync'];

const parse = (text) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
const isData = (path) => /^(data\/.*|extra)\.jsonl$/.test(path);

/** A dataset, and what the test knows must be true of it. Each record has a unique `serial`, which no edit changes. */
class World {
  folder = dataset([], CONFIG).delete('oracles.jsonl');
  serials = new Set();
  count = 0;
  committed = { records: [], errata: 0 };

  newRecord(project, kind = 'plain') {
    this.serials.add(this.count);
    return record(this.count, { serial: this.count++, repo: project, ...KINDS[kind] });
  }

  files() {
    return this.folder.list().filter(isData);
  }

  file(index) {
    return this.files()[index % this.files().length];
  }

  records(files = this.files()) {
    return files.flatMap((file) => parse(this.folder.read(file)));
  }

  isTakenDown(project) {
    return coveringEntry(parseConfig(this.folder.read('datasheet.yaml')).removed, { project }) !== undefined;
  }

  errata() {
    return this.folder.has('errata.yaml') ? (this.folder.read('errata.yaml').match(/^- .*/gm) ?? []) : [];
  }

  isHalfDone() {
    return this.folder.has('.datasheet-edit/journal.json');
  }

  /** Changes the first record of a file by hand. `change` returns the records that replace it. */
  editFirst(index, change) {
    const [first, ...rest] = this.records([this.file(index)]);
    if (first) this.folder.write({ [this.file(index)]: [...change(first), ...rest] });
  }
}

const ACTIONS = {
  append(world, index, project, kind) {
    const file = world.file(index);
    world.folder.write({ [file]: world.folder.read(file) + jsonLines([world.newRecord(project, kind)]) });
  },
  edit: (world, index) => world.editFirst(index, (first) => [{ ...first, edits: (first.edits ?? 0) + 1 }]),
  delete: (world, index) =>
    world.editFirst(index, ({ serial }) => {
      world.serials.delete(serial);
      return [];
    }),
  deleteErratum(world) {
    if (world.errata().length > 0) world.folder.replace('errata.yaml', /^- .*\n/m, '');
  },
  rename(world, index) {
    const file = world.file(index);
    if (file.startsWith('data/')) renameSync(world.folder.path(file), world.folder.path(`data/${world.count++}.jsonl`));
  },
  commit(world) {
    world.folder.commit();
    world.committed = { records: world.records(), errata: world.errata().length };
  },
  run: async (world, args) => expectNoCrash((await world.folder.run(...args)).all),
  kill: (world, args, step) => killAt(world.folder, args, step, CHANGING_CALLS),
  async together(world, first, second, index) {
    const options = { cwd: world.folder.root, reject: false, all: true };
    const line = JSON.stringify(world.newRecord(PROJECTS[0]));
    const results = await Promise.all([
      ...[first, second].map((args) => execa('node', [BIN, ...args], options)),
      execa('sh', ['-c', `sleep 0.${index + 2}; echo "$0" >> "$1"`, line, world.file(index)], options),
    ]);
    for (const { all } of results) expectNoCrash(all);
  },
};

const index = fc.nat(5);
const project = fc.constantFrom(...PROJECTS);
const command = fc.oneof(
  fc.constantFrom(
    ['build'],
    ['withhold'],
    ['withhold', '--restore'],
    ['redact', 'jane@corp.io'],
    ['erratum', 'Mended.'],
  ),
  fc.constantFrom(['withhold'], ['withhold', '--restore']),
  project.map((name) => ['withhold', '--project', name]),
  project.map((name) => ['remove', name]).filter(([, name]) => name !== PROJECTS[0]),
);
const weighted = (weight, name, ...args) => ({ weight, arbitrary: fc.tuple(fc.constant(name), ...args) });
const action = fc.oneof(
  weighted(4, 'append', index, project, fc.constantFrom('plain', 'plain', 'plain', 'address', ...Object.keys(KINDS))),
  weighted(1, 'edit', index),
  weighted(1, 'delete', index),
  weighted(1, 'deleteErratum'),
  weighted(1, 'rename', index),
  weighted(3, 'commit'),
  weighted(4, 'run', fc.constant(['build'])),
  weighted(6, 'run', command),
  weighted(minutes ? 6 : 2, 'kill', command, fc.integer({ min: 1, max: 36 })),
  weighted(1, 'together', command, command, index),
);

function expectNoCrash(output) {
  expect(output).not.toMatch(/unexpectedly|The system refused/);
}

function expectEveryRecordSomewhere(world) {
  const holders = world.folder.list().filter((path) => /\.jsonl(\.orig\d*)?$|\.old$/.test(path));
  const found = holders.flatMap((path) => world.folder.read(path).match(/(?<="serial":)\d+/g) ?? []).map(Number);
  expect([...world.serials].filter((serial) => !found.includes(serial))).toEqual([]);
  // A record is in two places only during an edit, or in a version of the user's that recovery kept.
  if (!holders.some((path) => /\.(orig\d*|old)$/.test(path)) && !world.isHalfDone())
    expect(found.length).toBe(new Set(found).size);
}

async function expectFreshAndTrue(world) {
  const corpus = world.records(world.files().filter((path) => path.startsWith('data/')));
  const fresh = new Folder();
  cpSync(world.folder.root, fresh.root, { recursive: true });
  // A build accepts an empty corpus only if the lock shows that an edit emptied it.
  for (const output of corpus.length > 0 ? OUTPUTS : DOCUMENTS) fresh.delete(output);
  await fresh.ok('build', '--no-cache');
  for (const output of OUTPUTS) expect(fresh.read(output)).toBe(world.folder.read(output));
  fresh.delete('.');

  const page = world.folder.read('DATASHEET.md');
  const all = world.records();
  expect(page).toContain(`**${corpus.length} record`);
  expect(new Set(corpus.map(({ id }) => id)).size).toBe(corpus.length);
  expect(all.filter((each) => each.author_email || each.license !== 'MIT')).toEqual([]);

  const present = all.map(valueDigest);
  const errata = world.errata();
  const isAccountedFor = (digest) => present.includes(digest) || errata.some((line) => line.includes(digest));
  const mustStay = world.committed.records.filter(({ repo }) => !world.isTakenDown(repo));
  expect(mustStay.filter((each) => !isAccountedFor(valueDigest(each)))).toEqual([]);
  for (const name of PROJECTS.filter((each) => world.isTakenDown(each)))
    expect(OUTPUTS.filter((output) => world.folder.read(output).includes(name))).toEqual([]);
  expect(errata.length).toBeGreaterThanOrEqual(world.committed.errata);
}

test('no sequence loses a record or passes a false page', { timeout: (minutes + 2) * 60_000 }, async () => {
  const seen = { sequences: 0, actions: 0, passes: 0, failures: 0, halfDone: 0 };
  const sequence = fc.array(action, { minLength: 12, maxLength: minutes ? 30 : 14, size: 'max' });
  const property = fc.asyncProperty(sequence, async (actions) => {
    const world = new World();
    const records = (kind) => PROJECTS.map((name) => world.newRecord(name, kind));
    world.folder.write({
      'data/a.jsonl': records('plain'),
      'data/b.jsonl': records('address'),
      'extra.jsonl': records(),
    });
    await world.folder.ok('build');
    ACTIONS.commit(world);

    for (const [name, ...args] of actions) {
      await ACTIONS[name](world, ...args);
      expectEveryRecordSomewhere(world);
      const { exit, all } = await world.folder.run('check');
      expectNoCrash(all);
      if (world.isHalfDone()) expect(exit).toBe(2);
      if (exit === 0) await expectFreshAndTrue(world);
      seen[world.isHalfDone() ? 'halfDone' : exit === 0 ? 'passes' : 'failures']++;
      seen.actions++;
    }
    seen.sequences++;
    world.folder.delete('.');
  });

  const length = minutes
    ? { numRuns: 1e9, interruptAfterTimeLimit: minutes * 60_000, endOnFailure: true }
    : { numRuns: 3 };
  await fc.assert(property, { seed: Number(process.env.MODEL_SEED ?? 2018), ...length });
  expect(Math.min(seen.passes, seen.failures)).toBeGreaterThan(0);
  if (minutes) process.stdout.write(`${JSON.stringify(seen)}\n`);
});
