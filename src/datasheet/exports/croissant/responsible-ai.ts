import { isAllMined } from '../../../dataset/records/mined.ts';
import type { Question } from '../../../dataset/report/questions.ts';
import { counted, listed } from '../../../dataset/text/phrases.ts';
import { formatPercent } from '../../figures/format-numbers.ts';
import type { View } from '../../render/template/view.ts';
import type { Passage } from './passages.ts';

/**
 * For each Croissant field: a pattern for the heading or bold lead-in that answers it, and the section and question to
 * report if none does.
 */
const FIELDS: [field: string, title: RegExp, section: string, question: string][] = [
  ['rai:dataUseCases', /^\W*\d*\W*uses\b/i, 'Uses', 'What is it meant for?'],
  ['prov:wasGeneratedBy', /^\W*\d*\W*collection\b/i, 'Collection', 'How was it made?'],
  ['rai:dataLimitations', /limitation|out of scope|caveat/i, 'Limitations', 'What can it not show?'],
  ['rai:dataBiases', /\bbias|sampling/i, 'Biases', 'What is over- or under-represented?'],
  [
    'rai:personalSensitiveInformation',
    /personal|sensitive|confidential|privacy/i,
    'Personal data',
    'Does it hold anything sensitive?',
  ],
  ['rai:dataSocialImpact', /impact/i, 'Social impact', 'Whom could it help or harm?'],
  ['rai:hasSyntheticData', /synthetic/i, 'Synthetic data', 'Is any of it generated? Start with Yes or No.'],
];

/** Says where the corpus, the sets and the side table have email addresses. */
function describeAddresses({ emails, page }: View): string {
  const contain = (count: number, noun: string): string =>
    `${counted(count, `${noun} contains`, `${noun}s contain`)} an email address`;
  const found = [
    emails.records > 0 &&
      `${contain(emails.records, 'record')}, in ${listed(emails.byField.map(({ value }) => value))}.`,
    ...page.sets.map((set) => set.emails > 0 && `In the set ${set.value}, ${contain(set.emails, 'record')}.`),
    page.sideTableEmails > 0 && `In the side table, ${contain(page.sideTableEmails, 'row')}.`,
  ];
  return found.filter(Boolean).join(' ') || 'A scan of every text value found no email address.';
}

/** Fills in Croissant's responsible-AI fields from the figures and the maintainer's answers. */
export function responsibleAi(
  view: View,
  passages: Passage[],
): {
  fields: Record<string, unknown>;
  unanswered: Question[];
} {
  const { concentration, projects, page } = view;
  const computed: Record<string, string | undefined> = {
    'prov:wasGeneratedBy': isAllMined(view)
      ? 'Every record says that `corpus-datasheet mine` wrote it, from the git history of its project.'
      : undefined,
    'rai:dataBiases': concentration
      ? `The largest of ${counted(projects ?? 0, 'project')} supplies ${formatPercent(concentration.top1.share)} of the records.`
      : undefined,
    'rai:personalSensitiveInformation': describeAddresses(view),
  };

  const unanswered: Question[] = [];
  const fields = FIELDS.map(([field, title, section, question]): [string, unknown] => {
    const answer = passages
      .filter((passage) => title.test(passage.title))
      .map(({ text }) => text)
      .filter((text, _, all) => !all.some((other) => other !== text && other.includes(text)))
      .join(' ');
    const word = /^(yes|no)\b/i.exec(answer)?.[1];
    const value =
      field === 'rai:hasSyntheticData'
        ? word && word.toLowerCase() === 'yes'
        : [answer, computed[field]].filter(Boolean).join(' ') || undefined;
    if (value === undefined) unanswered.push({ section, question: `${question} (${field})` });
    return [field, value];
  });
  const sources = page.credits.flatMap(({ url }) => (url?.startsWith('http') ? url : []));
  if (sources.length === 0)
    unanswered.push({
      section: 'roles.project',
      question: 'What is it derived from? (prov:wasDerivedFrom)',
      file: 'datasheet.yaml',
    });
  return {
    fields: { ...Object.fromEntries(fields), 'prov:wasDerivedFrom': sources.length > 0 ? sources : undefined },
    unanswered,
  };
}
