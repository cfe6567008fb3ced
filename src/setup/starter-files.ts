import { stringify } from 'yaml';
import { DEFAULT_ALLOW } from '../config/schema.ts';
import { AmbiguousRole } from '../corpus/layout.ts';
import { listed, printable } from '../model/phrases.ts';
import { QUESTIONS } from '../model/questions.ts';
import { ROLES } from '../model/record.ts';
import type { Inspection } from './inspect.ts';

const MEANINGS: Record<string, string> = {
  unique: 'no two records share an id or a fingerprint',
  appendOnly: 'a committed record changes only with an erratum',
  noAuthorMetadata: "no field for an author's name, address or login",
  noDoctests: 'no doctest in a spec',
  disjointSplits: 'no project in two splits',
};

/** The roles that decide the headline figures. The rest are found again on each run. */
const SHOWN = ['id', 'fingerprint', 'project', 'url', 'commit', 'license', 'date', 'language', 'spec'];

const yaml = (value: unknown): string => stringify(value, { lineWidth: 0 }).trimEnd();
const scalar = (value: string): string => (/^[\w./-]+$/.test(value) ? yaml(value) : JSON.stringify(value));

export function starterConfig(found: Inspection): string {
  const dataset = [
    'dataset:',
    '  name: # what it is called',
    '  creator:',
    '  contact: # for corrections and takedown requests',
    '  license: # of your own work on it, such as CC-BY-4.0',
  ];
  const sections = [
    dataset,
    [yaml({ corpus: found.corpus })],
    roleLines(found),
    licenseLines(found),
    promiseLines(found),
  ];
  const schema = '# yaml-language-server: $schema=node_modules/corpus-datasheet/dist/datasheet.schema.json';
  return `${schema}\n${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function roleLines({ roles, doubts }: Inspection): string[] {
  const found = ROLES.filter((role) => SHOWN.includes(role)).flatMap((role) => {
    const [column, ...others] = roles.get(role) ?? [];
    return column === undefined || others.length > 0 ? [] : `  ${role}: ${scalar(column)}`;
  });
  const choices = doubts.flatMap((doubt) =>
    doubt instanceof AmbiguousRole
      ? [`  # Choose the ${doubt.role}:`, ...doubt.columns.map((column) => `  # ${doubt.role}: ${scalar(column)}`)]
      : `  # ${doubt.message}`,
  );
  return [
    '# The column that holds each role.',
    'roles:',
    ...found,
    ...choices,
    ...(roles.has('project') || choices.length > 0 ? [] : ['  # project: repo']),
  ];
}

function licenseLines({ roles, refused, doubts }: Inspection): string[] {
  const has = (role: 'project' | 'commit' | 'license'): boolean =>
    roles.has(role) || doubts.some((doubt) => doubt.role === role);
  const allow = `  allow: [${DEFAULT_ALLOW.join(', ')}]${refused.length > 0 ? ` # or any. This refuses ${printable(listed(refused, { limit: 8 }))}` : ''}`;
  const texts = !has('commit')
    ? 'false # no column cites a commit to read them at'
    : has('license')
      ? 'true # fetched at each cited commit, into licenses/'
      : 'false # no column names a licence; true ships the texts found at each commit';
  const lines = [...(has('license') ? [allow] : []), ...(has('project') ? [`  texts: ${texts}`] : [])];
  return lines.length > 0 ? ['licenses:', ...lines] : [];
}

function promiseLines({ promises }: Inspection): string[] {
  const lines = Object.entries(promises).flatMap(([name, isKept]) => {
    const value = name === 'disjointSplits' && isKept ? 'project' : isKept;
    return isKept === undefined
      ? []
      : `  ${name}: ${value} # ${isKept ? '' : 'not true of this corpus: '}${MEANINGS[name]}`;
  });
  return ['# The datasheet prints a promise only while it is on, and so checked.', 'promises:', ...lines];
}

/** The questions are template comments, so an unanswered one never reaches the datasheet. */
export function starterAnswers(): string {
  const intro =
    '{{!-- Write under each heading. For a number, name a figure, such as {{records}}: `datasheet figures` lists them. --}}';
  return `${[intro, ...QUESTIONS.map(({ section, question }) => `## ${section}\n\n{{!-- ${question} --}}`)].join('\n\n')}\n`;
}
