import { stringify } from 'yaml';
import { DEFAULT_ALLOW, type RoleSetting } from '../../dataset/config/schema.ts';
import { ROLES } from '../../dataset/records/record.ts';
import { QUESTIONS } from '../../dataset/report/questions.ts';
import { listed, printable, quoted } from '../../dataset/text/phrases.ts';
import type { Inspection } from './inspect.ts';
import { MAIN_ROLES } from './role-choices.ts';

const yaml = (value: unknown): string => stringify(value, { lineWidth: 0 }).trimEnd();
const scalar = (value: string): string => (/^[\w$./-]+$/.test(value) ? yaml(value) : JSON.stringify(value));
const comment = (text: string): string => (text === '' ? '' : ` # ${printable(text)}`);

const ONE_RECORD_EACH = 'jsonRecords: one # each file is one record; or name the field that holds its records';

/** Returns the text of a new datasheet.yaml, with comments that explain each choice. */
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
    [yaml({ corpus: found.corpus }), ...(found.jsonRecords ? [ONE_RECORD_EACH] : [])],
    roleLines(found),
    breakdownLines(found),
    licenseLines(found),
    promiseLines(found),
  ];
  const schema = '# yaml-language-server: $schema=node_modules/corpus-datasheet/dist/datasheet.schema.json';
  return `${schema}\n${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

function roleLines(found: Inspection): string[] {
  const { roles, settings, alternatives, rejected, unreadDates } = found;
  const lines = ROLES.flatMap((role) => {
    const [column, second] = MAIN_ROLES.includes(role) ? (roles.get(role) ?? []) : [];
    // A role that the files keep in different columns is left for each build to find.
    const setting = settings[role] ?? (second === undefined ? column : undefined);
    const others = (alternatives.get(role) ?? []).map(scalar);
    const notes = [
      ...(role === 'id' && typeof setting === 'object'
        ? [`the ids restart in each ${setting.from[0] === '$file' ? 'file' : 'project'}`]
        : []),
      ...(others.length > 0 ? [`or ${listed(others, { joiner: 'or', limit: 4 })}`] : []),
    ];
    return [
      ...(setting === undefined ? [] : [`  ${role}: ${roleValue(setting)}${comment(notes.join('; '))}`]),
      ...rejected
        .filter((each) => each.role === role)
        .map(({ column: name, reason }) => `  # ${role}: ${printable(scalar(name))}${comment(`not used. ${reason}`)}`),
    ];
  });
  return [
    '# The column that holds each role. Check these: they were found by name, or by what the values look like.',
    'roles:',
    ...lines,
    ...unreadDates.map(({ message }) => `  # ${message}`),
    ...(roles.has('project') ? [] : ['  # project: repo']),
  ];
}

function roleValue(setting: RoleSetting): string {
  if (typeof setting !== 'object') return setting === false ? 'false' : scalar(setting);
  const from = Array.isArray(setting.from) ? `[${setting.from.map(scalar).join(', ')}]` : scalar(setting.from);
  return `{ from: ${from}${setting.match === undefined ? '' : `, match: ${scalar(setting.match)}`} }`;
}

function breakdownLines({ custom }: Inspection): string[] {
  if (Object.keys(custom).length === 0) return [];
  return [
    '# The fields that classify the records. The datasheet has a table for each: delete any that you do not want.',
    yaml({ custom }),
  ];
}

function licenseLines({ roles, refused, withoutUrl }: Inspection): string[] {
  const allow = `allow: [${DEFAULT_ALLOW.join(', ')}]`;
  const refusal = refused.length > 0 ? `or any. This refuses ${listed(refused, { limit: 8 })}` : '';
  const lines = roles.has('license') ? [`  ${allow}${comment(refusal)}`] : [];
  if (!roles.has('project')) return lines.length > 0 ? ['licenses:', ...lines] : [];

  if (!roles.has('commit')) lines.push('  texts: false # no column cites a commit to read them at');
  else if (withoutUrl.length > 0) {
    lines.push(
      `  # No URL is known for ${printable(listed(withoutUrl.map(quoted), { limit: 3 }))}, so the licence texts cannot be fetched.`,
      '  # To fetch them, set `roles.url` to a column of repository URLs, or write a projects.csv with the columns',
      '  # `project` and `url` and add `projects: { from: projects.csv }` to this file. Then set `texts: true`.',
      '  texts: false',
    );
  } else {
    lines.push('  texts: true # fetched at each cited commit, into licenses/');
    if (!roles.has('license')) {
      lines.push(
        '  # `roles` has no `license` column, so each is identified from its text. One outside this list is a warning.',
        '  # Setting `allow` makes it an error.',
        `  # ${allow}`,
      );
    }
  }
  return ['licenses:', ...lines];
}

function promiseLines({ promises, offers }: Inspection): string[] {
  const lines = offers.flatMap(({ name, offer }) => {
    const isKept = promises[name];
    if (isKept === undefined) return [];
    return isKept
      ? `  ${name}: ${offer.value} # ${offer.comment}`
      : `  ${name}: false # not true of this corpus: ${offer.comment}`;
  });
  return ['# The datasheet prints a promise only while it is on, and so checked.', 'promises:', ...lines];
}

/** Returns the text of a new answers.md. Its questions are template comments, so they never reach the datasheet. */
export function starterAnswers(): string {
  const intro =
    '{{!-- Write under each heading. For a number, name a figure, such as {{records}}: `datasheet figures` lists them. --}}';
  return `${[intro, ...QUESTIONS.map(({ section, question }) => `## ${section}\n\n{{!-- ${question} --}}`)].join('\n\n')}\n`;
}
