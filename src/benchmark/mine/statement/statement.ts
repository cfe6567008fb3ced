// Writes a mined record's `problem_statement`: the symptom, what the broken code did, and the details that tests need.

import { diffLines } from 'diff';
import { findAddresses } from '../../../dataset/text/addresses.ts';
import { distinct } from '../../../dataset/text/order.ts';
import type { History } from '../../../dataset/upstream/history.ts';
import { cleanMessage } from '../../../dataset/upstream/message.ts';
import { type Detail, lackedBy, neededDetails } from '../../audit/fairness/needed-details.ts';
import type { BeforeAndAfter, SourceReader } from '../../run/source-reader.ts';
import { changelogEntries } from '../changelog.ts';
import type { Candidate } from '../fixes/candidates.ts';
import type { Ticket } from '../tickets/read.ts';
import { examplesOf, type Failure } from './observations.ts';
import { withoutRoles } from './plain-prose.ts';
import { symptom } from './symptom.ts';

export interface StatementContext {
  history: History;
  /** Lists the tickets that a text mentions. Absent without a tracker's export. */
  ticketsIn?(text: string): Set<Ticket>;
}

/** A commit that adds more entries, or names more tickets, is catching up on other work. */
const MAX_SOURCES = 3;
const DETAIL_HEADINGS: Record<Detail['kind'], string> = {
  name: 'Other code will use these names, so provide them exactly:',
  message: 'Messages or output must have this exact wording:',
};

/** Returns an empty text if there is no evidence to make a statement from. */
export async function writeStatement(
  { history, ticketsIn }: StatementContext,
  reader: SourceReader,
  { commit, parent }: Candidate,
  sources: BeforeAndAfter<string>[],
  failures: Failure[],
): Promise<string> {
  const withoutNames = await history.nameRedactor();
  const testFiles = new Map<string, BeforeAndAfter<string>>();
  for (const path of distinct(failures.map(({ file }) => file))) {
    const [before = '', after = ''] = await Promise.all(
      [parent, commit].map(async ({ id }) => (await history.file(id, path))?.toString()),
    );
    testFiles.set(path, { before, after });
  }
  const fix = { ...changedLines(sources), oldCode: sources.map(({ before }) => before).join('\n') };
  const tests = changedLines([...testFiles.values()]).added;

  const entries = (await changelogEntries(history, parent.id, commit.id)).map(({ text }) => withoutRoles(text));
  const written = [...(entries.length > MAX_SOURCES ? [] : entries), commit.message];
  const tickets = [...(ticketsIn?.(written.join('\n')) ?? [])].slice(0, MAX_SOURCES);
  // A test's comments and documentation may explain the fix, so only its code and strings count.
  const { code, strings } = reader.readFragment([...testFiles.values()].map(({ after }) => after).join('\n'));
  const tellsFix = fixSpotter(fix, [code, ...strings].join('\n'));
  const symptomIn = (texts: string[]): string =>
    symptom(
      texts.map((text) => cleanMessage(text.replace(/\r\n?/g, '\n'), withoutNames)),
      tellsFix,
    );

  const inWords = symptomIn(tickets.map(({ title, body }) => `${title}\n\n${body ?? ''}`)) || symptomIn(written);
  const examples = examplesOf(reader, failures, testFiles).map(fenced);
  const observed = examples.length > 0 ? ['This is what happens with the current code:', ...examples] : [];
  const details = lackedBy([inWords, ...observed].join('\n'), neededDetails(reader, { ...fix, tests }));
  const needed = Object.entries(DETAIL_HEADINGS).flatMap(([kind, heading]) => {
    const items = details.filter((detail) => detail.kind === kind).map(({ text }) => `- ${text}`);
    return items.length > 0 ? [heading, items.join('\n')] : [];
  });
  const evidence = withoutNames(withExampleAddresses([...observed, ...needed].join('\n\n')));
  return [inWords, evidence].filter(Boolean).join('\n\n');
}

/** Gives each real email address a stand-in, since code that tests how addresses are handled means nothing without one. */
function withExampleAddresses(code: string): string {
  const real = findAddresses(code).filter(({ placeholder }) => !placeholder);
  const spellings = real.map(({ start, end }) => code.slice(start, end));
  const numbered = [...new Set(spellings)];
  return real.reduceRight(
    (rest, { start, end }, at) =>
      `${rest.slice(0, start)}user${numbered.indexOf(spellings[at] ?? '') + 1}@example.com${rest.slice(end)}`,
    code,
  );
}

function changedLines(files: BeforeAndAfter<string>[]): Record<'added' | 'removed', string> {
  const runs = files.flatMap(({ before, after }) => diffLines(before, after));
  const linesThatAre = (kind: 'added' | 'removed'): string =>
    runs.flatMap((run) => (run[kind] ? run.value : [])).join('');
  return { added: linesThatAre('added'), removed: linesThatAre('removed') };
}

/**
 * Returns a test of whether a text has a name or a piece of code that is in the fix's changed lines and in no test. Plain
 * words do not count, since prose has them too.
 */
function fixSpotter({ added, removed }: Record<'added' | 'removed', string>, tests: string): (text: string) => boolean {
  const namesIn = (code: string): string[] =>
    code.match(/\b(?:\w*[a-zA-Z\d]_\w+|_[a-zA-Z]\w+|[a-z]{2,}[A-Z][a-z]\w*)\b/g) ?? [];
  const [changed, tested] = [new Set(namesIn(added + removed)), new Set(namesIn(tests))];
  const isAddedCode = (code: string): boolean =>
    /[[(=]/.test(code) && added.includes(code) && !removed.includes(code) && !tests.includes(code);
  return (text) =>
    namesIn(text).some((name) => changed.has(name) && !tested.has(name)) ||
    text.split('`').some((part, index) => index % 2 === 1 && isAddedCode(part));
}

function fenced(code: string): string {
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}\n${code}\n${fence}`;
}
