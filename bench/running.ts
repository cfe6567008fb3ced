// The parts that time `grade` and `mutate`, on records of the made-up project's fixes.
import { deepStrictEqual } from 'node:assert';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { datasheet, report, rounds, run, scale, scratch } from './harness.ts';
import { writeProject } from './mining.ts';
import { race } from './race.ts';

interface Fix {
  id: string;
  commit: string;
  /** The number of the function that it mends. */
  index: number;
}

interface Dataset {
  cwd: string;
  gitDir: string;
  fixes: Fix[];
  /** Gives the tool's command line. */
  command(...args: string[]): string[];
  /** Gives the peer's. */
  loop(...args: string[]): string[];
}

const MODULE = 'sums/__init__.py';
/** The size of `value`, written so that a fix has about as many mutants and survivors as a real one. */
const SIZE = '(-value if value < 0 else value)';

const right = (text: string, index: number): string => text.replace(`value + ${index}\n`, `abs(value) + ${index}\n`);
const noBetter = (text: string, index: number): string => text.replace(`value + ${index}\n`, `+value + ${index}\n`);
const newlyWrong = (text: string, index: number): string => text.replace(`value + ${index}\n`, `1 + ${index}\n`);
const breaksOther = (text: string, index: number): string => right(text, index).replace('value + 99\n', 'value\n');
/** A system's answers, by turns. */
const ANSWERS = [right, right, right, breaksOther, noBetter, noBetter, newlyWrong, newlyWrong];

export function grading(): void {
  const { cwd, gitDir, fixes, command, loop } = writeDataset('graded', 32);
  // The second system has its own patches, and gets some records right that the first does not.
  const [first, second] = [0, 1].map((system) =>
    fixes.map(({ id, commit, index }, position) => {
      const broken = `${run(gitDir, ['git', 'show', `${commit}^:${MODULE}`])}\n`;
      const answered = ANSWERS[(position + system) % ANSWERS.length]?.(broken, index);
      const patch = createTwoFilesPatch(`a/${MODULE}`, `b/${MODULE}`, broken, `${answered}# System ${system}\n`);
      return { instance_id: id, model_patch: patch };
    }),
  );
  writeLines(join(cwd, 'first.jsonl'), first ?? []);
  writeLines(join(cwd, 'second.jsonl'), second ?? []);
  run(cwd, command('grade', 'first.jsonl'));

  const [kept, afterFirst] = [join(cwd, '.grading'), join(scratch, 'after-first')];
  cpSync(kept, afterFirst, { recursive: true });
  const before = (): void => {
    rmSync(kept, { recursive: true });
    cpSync(afterFirst, kept, { recursive: true });
  };
  const [graded, peer] = race(
    rounds,
    { cwd, command: command('grade', 'second.jsonl', '--out', 'report.json'), before },
    { cwd, command: loop('grade', 'second.jsonl') },
  );
  report('mining: `grade`, a second system', graded, ['a loop', peer]);
  const { results } = JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8'));
  deepStrictEqual(
    results.map(({ grade }: { grade: string }) => grade),
    readPasses(cwd).map((passes) => (passes ? 'resolved' : 'unresolved')),
  );
}

export function mutating(): void {
  const { cwd, command, loop } = writeDataset('mutated', 6);
  const file = join(cwd, 'mutants.jsonl');
  // The loop runs second, on the mutants that the tool has made.
  const [mutated, peer] = race(
    rounds,
    { cwd, command: command('mutate'), before: () => rmSync(file, { force: true }) },
    { cwd, command: loop('mutate', file) },
  );
  report('mining: `mutate`', mutated, ['a loop', peer]);
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const mutants: { killedBy?: string | null }[] = lines.flatMap((line) => JSON.parse(line).mutants);
  deepStrictEqual(
    mutants.map(({ killedBy }) => (killedBy === undefined ? 'no result' : killedBy === null)),
    readPasses(cwd),
  );
}

/** Writes the project, and a dataset of its fixes. */
function writeDataset(name: string, records: number): Dataset {
  const [cwd, mirror] = [join(scratch, name), join(scratch, `${name}-mirror`)];
  const gitDir = join(mirror, 'bench', 'sums.git');
  writeProject(gitDir, Math.ceil(1.5 * records * scale), SIZE);
  const commits = run(gitDir, ['git', 'rev-list', '--reverse', '--min-parents=1', 'HEAD']).split('\n');
  const fixes: Fix[] = commits.flatMap((commit, index) => (index % 3 === 2 ? [] : { id: commit, commit, index }));
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'datasheet.yaml'), 'licenses: { texts: false }\n');
  writeLines(
    join(cwd, 'oracles.jsonl'),
    fixes.map(({ id, commit, index }) => ({
      ...{ id, commit, repo: 'bench/sums', license: 'MIT' },
      fail_to_pass: [`tests/test_sums.py::test_new_${index}`],
    })),
  );
  const python = run(scratch, ['python3', '-c', 'import sys; print(sys.executable)']);
  const command = (...args: string[]): string[] => datasheet(...args, '--mirror', mirror, '--python', python);
  const loop = (...args: string[]): string[] => [python, resolve('bench/running-peer.py'), gitDir, ...args];
  return { cwd, gitDir, fixes, command, loop };
}

function writeLines(file: string, values: object[]): void {
  writeFileSync(file, values.map((value) => `${JSON.stringify(value)}\n`).join(''));
}

function readPasses(cwd: string): boolean[] {
  return JSON.parse(readFileSync(join(cwd, 'passes.json'), 'utf8'));
}
