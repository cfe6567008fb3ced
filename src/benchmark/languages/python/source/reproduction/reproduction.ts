// Writes a test's failure as a bug report would: a few statements, what they should give, and what they gave.

import type { BeforeAndAfter, FailedCase } from '../../../../run/source-reader.ts';
import { flattened } from '../../../syntax/outline.ts';
import { outline, type PythonDefinition } from '../outline.ts';
import { PythonFile } from '../syntax.ts';
import { namesOfTest } from '../test-definitions.ts';
import type { Check } from './checks.ts';
import { definitionsOf, namesIn } from './dependencies.ts';
import { chooseSteps, headerOf, type Step, stepsOf } from './steps.ts';
import { valueCleaner } from './values.ts';

const MAX_OTHER_CASES = 10;
const MAX_DEFINITION_LINES = 15;

export function reproduction(text: BeforeAndAfter<string>, cases: [FailedCase, ...FailedCase[]]): string | undefined {
  const file = new PythonFile(text.after);
  const scopes = flattened(outline(file));
  const { name, qualifiedName } = namesOfTest(cases[0].id);
  const named = scopes.filter((each) => each.kind === 'function' && each.name === name);
  const test = named.findLast((each) => each.qualifiedName === qualifiedName) ?? named.at(-1);
  if (!test) return undefined;
  const clean = valueCleaner(cases[0].id, text.after);
  const steps = stepsOf(file, test.node.getChild('Body'));
  const lineOf = ({ node }: Step): number => text.after.slice(0, node.from).split(/\r\n?|\n/).length;
  const failingStep = ({ line }: FailedCase): Step | undefined => steps.findLast((step) => lineOf(step) <= (line ?? 0));
  const [first, ...others] = cases;
  const failing = failingStep(first);
  const oldFile = new PythonFile(text.before);
  const oldTest = flattened(outline(oldFile)).find((each) => each.qualifiedName === test.qualifiedName);
  const oldSteps = stepsOf(oldFile, oldTest?.node.getChild('Body') ?? null).map(({ node }) => oldFile.code(node));
  const isOld = (step: Step): boolean =>
    oldSteps.includes(file.code(step.node)) && !others.some((each) => failingStep(each) === step);
  const { chosen, names } = chooseSteps(file, steps, failing, isOld);

  const decorators = test.statement
    .getChildren('Decorator')
    .filter((node) => /patch|freeze|travel/.test(file.text(node).split('(')[0] ?? ''));
  for (const used of decorators.flatMap((node) => namesIn(file, node))) names.add(used);
  const parameters = parametersOf(file, test).filter((name) => name in first.parameters);
  for (const parameter of parameters)
    if (first.parameters[parameter] === first.variables[parameter]) names.delete(parameter);
  const owners = scopes.filter((scope) => scope.kind === 'module' || scope.members.includes(test));
  const definitions = definitionsOf(file, owners, names);
  const inputs = inputsOf(file, test, first, names, definitions, clean);

  const body = chosen.flatMap((step, index) => {
    const opened = step.blocks.filter((block) => !chosen[index - 1]?.blocks.includes(block));
    const isLast = index === chosen.length - 1;
    const stated = step.check?.expected;
    const value = stated && parameters.includes(stated) ? `, which is ${clean(first.parameters[stated] ?? '')}` : '';
    const expected = stated ? stated + value : step === failing && isLast ? 'no error' : undefined;
    const loopNames = step.blocks.flatMap(({ parent }) =>
      parent?.name === 'ForStatement' ? parent.getChildren('VariableName') : [],
    );
    const loopValues = assignments(
      first.variables,
      loopNames.map((node) => file.text(node)),
    );
    const lines = [
      step.check?.code ?? file.code(step.node),
      ...(expected ? [`# Expected: ${expected.replaceAll('\n', '\n#   ')}`] : []),
      ...(step === failing
        ? [`# Actual${loopValues && `, when ${clean(loopValues)}`}: ${actual(first, step.check, clean)}`]
        : []),
    ];
    return [
      ...opened.map((block) => indented(headerOf(file, block), step.blocks.indexOf(block))),
      indented(lines.join('\n'), step.blocks.length),
    ];
  });
  const otherCases = others.flatMap((each) => {
    const values = clean(assignments(each.parameters, parameters));
    const step = failingStep(each);
    const where = step && step !== failing ? ` from ${(step.check?.code ?? file.code(step.node)).split('\n')[0]}` : '';
    const result = actual(each, step?.check, clean);
    const isSame = !where && result === actual(first, step?.check, clean);
    return values ? `#   ${values}${isSame ? '' : `  (actual${where}: ${result})`}` : [];
  });
  return [
    definitions.map(shortened),
    [
      ...decorators.map(
        (node) =>
          `# Under ${file
            .code(node)
            .slice(1)
            .replace(/\s*\n\s*/g, ' ')}`,
      ),
      ...inputs,
      ...body,
    ],
    failing || !first.error ? [] : [`# Actual, before any of this is checked: ${actual(first, undefined, clean)}`],
    otherCases.length > 0 ? ['# It also fails with:', ...spread([...new Set(otherCases)], MAX_OTHER_CASES)] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** Gives a value to each of a test's parameters, and to each fixture that is used and is not defined in its file. */
function inputsOf(
  file: PythonFile,
  test: PythonDefinition,
  failed: FailedCase,
  names: Set<string>,
  definitions: string[],
  clean: (value: string) => string,
): string[] {
  const { parameters, variables } = failed;
  const isOwn = (name: string): boolean =>
    test.statement
      .getChildren('Decorator')
      .some((node) => new RegExp(`parametrize.*\\b${name}\\b`, 's').test(file.text(node)));
  return parametersOf(file, test).flatMap((name) => {
    const [parameter, value] = [parameters[name], variables[name]];
    if (parameter !== undefined && (parameter === value || isOwn(name))) return `${name} = ${clean(parameter)}`;
    const made = parameter === undefined ? '' : `, made with ${clean(parameter)}`;
    if (!names.has(name)) return [];
    if (definitions.some((code) => code.includes(`def ${name}(`)))
      return `# ${name} is the result of the fixture above${made}`;
    return `${name} = ${clean(value ?? '...')}  # from the project's test set-up${made}`;
  });
}

function parametersOf(file: PythonFile, { node }: PythonDefinition): string[] {
  return (node.getChild('ParamList')?.getChildren('VariableName') ?? []).map((name) => file.text(name));
}

function actual({ error, compared }: FailedCase, check: Check | undefined, clean: (value: string) => string): string {
  const values = compared.map(clean);
  if (error) return values.length > 0 ? `a comparison of ${values.join(' with ')} fails` : `raises ${clean(error)}`;
  const value = check?.side === undefined ? undefined : values[check.side];
  const isComparison = values.length > 0 && !check?.otherwise.startsWith('no such');
  return value ?? (check?.otherwise ?? 'it fails') + (isComparison ? `, from comparing ${values.join(' with ')}` : '');
}

function assignments(values: Record<string, string>, names: string[]): string {
  return names.flatMap((name) => (name in values ? `${name} = ${values[name]}` : [])).join(', ');
}

/** Picks items at even distances, since neighbouring cases are alike. */
function spread(items: string[], count: number): string[] {
  return items.filter(
    (_, index) => Math.floor(((index - 1) * count) / items.length) < Math.floor((index * count) / items.length),
  );
}

function shortened(code: string): string {
  const lines = code.split('\n');
  return lines.length > MAX_DEFINITION_LINES ? [...lines.slice(0, MAX_DEFINITION_LINES), '    ...'].join('\n') : code;
}

function indented(code: string, depth: number): string {
  return code.replace(/^(?=.)/gm, '    '.repeat(depth));
}
