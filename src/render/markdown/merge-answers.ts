import type { Heading, Root, RootContent } from 'mdast';
import { toString as textOf } from 'mdast-util-to-string';
import { QUESTIONS, type Question } from '../../model/questions.ts';

interface Section {
  heading: Heading;
  body: RootContent[];
  /** Which of Gebru's sections it is, if any. */
  question?: Question;
}

interface Outline {
  frontMatter?: RootContent;
  title?: Heading;
  preamble: RootContent[];
  sections: Section[];
}

const NOTHING_TO_SAY = 'The maintainers have not answered this yet.';

/**
 * Lays the maintainer's answers over the built-in text. Gebru's sections keep their order; under each,
 * the answer comes first. Any other heading stays after the section that it follows.
 */
export function mergeAnswers(builtIn: Root, answers: Root): { root: Root; unanswered: Question[] } {
  const [base, own] = [outline(builtIn), outline(answers)];
  const isShared = ({ question }: Section): boolean =>
    question !== undefined && base.sections.some((other) => other.question === question);
  const extrasAfter = (index: number): Section[] => {
    const rest = own.sections.slice(index + 1);
    return rest.slice(0, [...rest.map(isShared), true].indexOf(true));
  };

  const unanswered: Question[] = [];
  const sections = base.sections.flatMap((section): Section[] => {
    if (!section.question) {
      // A built-in section of another kind, such as Caveats, joins the maintainer's of that name.
      const twin = own.sections.find(({ heading }) => textOf(heading) === textOf(section.heading));
      twin?.body.push(...section.body);
      return twin || section.body.length === 0 ? [] : [section];
    }
    const index = own.sections.findIndex(({ question }) => question === section.question);
    const { heading, body: answer } = own.sections[index] ?? { ...section, body: [] };
    if (!saysSomething(answer)) unanswered.push(section.question);
    const body = [...answer, ...section.body];
    if (!saysSomething(body)) body.push({ type: 'paragraph', children: [{ type: 'text', value: NOTHING_TO_SAY }] });
    return [{ heading, body }, ...(index === -1 ? [] : extrasAfter(index))];
  });

  const children = [
    own.frontMatter ?? base.frontMatter ?? [],
    own.title ?? base.title ?? [],
    own.preamble,
    base.preamble,
    ...[...extrasAfter(-1), ...sections].map(({ heading, body }) => [heading, ...body]),
  ].flat();
  return { root: { type: 'root', children }, unanswered };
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

/** By the first word, so "3. Collection process" and "Preprocessing/cleaning/labeling" both match. */
function questionOf(heading: Heading): Question | undefined {
  const word = /\p{L}+/u.exec(textOf(heading).toLowerCase().replace('pre-', 'pre'))?.[0];
  return QUESTIONS.find(({ section }) => section.toLowerCase() === word);
}

function saysSomething(nodes: RootContent[]): boolean {
  return nodes.some((node) => !(node.type === 'html' && /^<!--(?:(?!-->).)*-->\s*$/s.test(node.value)));
}
