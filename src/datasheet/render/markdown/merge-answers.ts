import type { Heading, Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { QUESTIONS, type Question } from '../../../dataset/report/questions.ts';

interface Section {
  heading: Heading;
  body: RootContent[];
  /** The standard datasheet section (from Gebru et al., "Datasheets for Datasets") that the heading names, if any. */
  question?: Question;
}

interface Outline {
  frontMatter?: RootContent;
  title?: Heading;
  preamble: RootContent[];
  sections: Section[];
}

const UNANSWERED_TEXT = 'The maintainers have not answered this yet.';

/**
 * Merges the maintainer's answers into the built-in datasheet. The standard sections keep their built-in order, and in
 * each the answer comes before the built-in text. Any other section of the answers stays after the one that it followed.
 * A standard section that is not among `answered` says so.
 */
export function mergeAnswers(
  builtIn: Root,
  answers: Root,
  answered: Question[],
): { root: Root; unanswered: Question[] } {
  const base = outline(builtIn);
  const user = outline(answers);
  const isShared = ({ question }: Section): boolean =>
    question !== undefined && base.sections.some((other) => other.question === question);
  const extrasAfter = (index: number): Section[] => {
    const rest = user.sections.slice(index + 1);
    return rest.slice(0, [...rest.map(isShared), true].indexOf(true));
  };

  const unanswered: Question[] = [];
  const sections = base.sections.flatMap((section): Section[] => {
    if (!section.question) {
      // A non-standard built-in section, such as Caveats, is appended to the maintainer's
      // section of the same name, if any.
      const sameTitled = user.sections.find(({ heading }) => textOf(heading) === textOf(section.heading));
      sameTitled?.body.push(...section.body);
      return sameTitled || section.body.length === 0 ? [] : [section];
    }
    const index = user.sections.findIndex(({ question }) => question === section.question);
    const { heading, body: answer } = user.sections[index] ?? { ...section, body: [] };
    const body = [...answer, ...section.body];
    if (!answered.includes(section.question)) {
      unanswered.push(section.question);
      body.unshift({ type: 'paragraph', children: [{ type: 'text', value: UNANSWERED_TEXT }] });
    }
    return [{ heading, body }, ...(index === -1 ? [] : extrasAfter(index))];
  });

  const children = [
    user.frontMatter ?? base.frontMatter ?? [],
    user.title ?? base.title ?? [],
    user.preamble,
    base.preamble,
    ...[...extrasAfter(-1), ...sections].map(({ heading, body }) => [heading, ...body]),
  ].flat();
  return { root: { type: 'root', children }, unanswered };
}

/** Lists the standard sections of a document that have something besides headings and HTML comments. */
export function sectionsWithContent(root: Root): Question[] {
  return outline(root).sections.flatMap(({ question, body }) => (question && body.some(isContent) ? question : []));
}

function outline({ children }: Root): Outline {
  const result: Outline = { preamble: [], sections: [] };
  for (const node of children) {
    const question = node.type === 'heading' ? questionOf(node) : undefined;
    if (node.type === 'yaml') result.frontMatter = node;
    else if (node.type !== 'heading' || node.depth > 2) (result.sections.at(-1)?.body ?? result.preamble).push(node);
    else if (node.depth === 1 && !question && !result.title && result.sections.length === 0) result.title = node;
    else {
      const isRepeat = result.sections.some((section) => section.question === question);
      result.sections.push({ heading: { ...node, depth: 2 }, body: [], question: isRepeat ? undefined : question });
    }
  }
  return result;
}

/**
 * Matches a heading to a standard section by its first word, so that "3. Collection process" and
 * "Preprocessing/cleaning/labeling" are both recognised.
 */
function questionOf(heading: Heading): Question | undefined {
  const word = /\p{L}+/u.exec(textOf(heading).toLowerCase().replace('pre-', 'pre'))?.[0];
  return QUESTIONS.find(({ section }) => section.toLowerCase() === word);
}

function isContent(node: RootContent): boolean {
  return node.type !== 'heading' && !(node.type === 'html' && /^<!--(?:(?!-->).)*-->\s*$/s.test(node.value));
}
