import { normalizedPackageName } from '../package-name.ts';
import { classifiedPythons, type Declared } from './declared.ts';
import { byPurpose } from './purpose.ts';
import { requirementName } from './requirement.ts';
import { namedLists, string, strings, table } from './toml.ts';

/** Reads pyproject.toml's `[tool.poetry]`. */
export function fromPoetry(poetry: Record<string, unknown>): Declared {
  const { python, ...packages } = table(poetry.dependencies);
  const entries = Object.entries(packages);
  const all = tableRequirements(packages);
  const inExtra = (names: unknown): string[] =>
    all.filter((line) => strings(names).map(normalizedPackageName).includes(requirementName(line)));
  const { testRequirements, otherRequirements } = byPurpose([
    ...namedLists(poetry.group, (group) => tableRequirements(table(group).dependencies)),
    ['dev', tableRequirements(poetry['dev-dependencies'])],
  ]);
  return {
    name: string(poetry.name),
    requiresPython: typeof python === 'string' ? specifierOf(python) : undefined,
    listedPythons: classifiedPythons(strings(poetry.classifiers).join('\n')),
    dependencies: tableRequirements(
      Object.fromEntries(entries.filter(([, value]) => ![value].flat().every((item) => table(item).optional))),
    ),
    extras: namedLists(poetry.extras, inExtra),
    testRequirements,
    otherRequirements,
  };
}

/** Turns a table of package → constraint, as Poetry and Pipfile write it, into PEP 508 requirements. */
export function tableRequirements(packages: unknown): string[] {
  return Object.entries(table(packages)).flatMap(([name, value]) =>
    [value].flat().flatMap((item) => {
      const options = table(item);
      if (options.git || options.path || options.url || options.file) return [];
      const extras = strings(options.extras).join(',');
      const markers = [
        ...strings(options.markers),
        ...strings(options.python).map(pythonMarker),
        ...strings(options.platform).map((platform) => `sys_platform == "${platform}"`),
      ].filter(Boolean);
      const marker = markers.map((part) => (part.includes(' or ') ? `(${part})` : part)).join(' and ');
      const specifier = specifierOf(string(item) ?? string(options.version) ?? '*');
      return `${name}${extras && `[${extras}]`}${specifier}${marker && `; ${marker}`}`;
    }),
  );
}

/** PEP 440 has no "or", so of alternatives the last is taken, which by custom is the newest. */
function specifierOf(constraint: string): string {
  return clauses(constraint.split('|').at(-1) ?? '').join(',');
}

function pythonMarker(constraint: string): string {
  const comparison = (clause: string): string =>
    clause.replace(/^(\D+)(.*)/, (_, operator: string, version: string) => {
      const variable = /^\d+\.\d+\.\d/.test(version) ? 'python_full_version' : 'python_version';
      return `${variable} ${operator} "${version}"`;
    });
  return constraint
    .split(/\|+/)
    .map((alternative) => clauses(alternative).map(comparison).join(' and '))
    .join(' or ');
}

function clauses(constraint: string): string[] {
  return [...constraint.matchAll(/([<>=!~^]*)\s*(\d[\w.*+!-]*)/g)].flatMap(([, operator = '', version = '']) => {
    if (operator !== '^' && operator !== '~') return `${operator.replace(/^=?$/, '==')}${version}`;
    const lowest = version.replace(/\.\*$/, '');
    const numbers = lowest.split('.').map((part) => Number.parseInt(part, 10));
    // `^` holds the first number that is not zero fixed, and `~` the second.
    const fixed = operator === '^' ? numbers.findIndex((number) => number > 0) : 1;
    const kept = fixed < 0 ? numbers : numbers.slice(0, fixed + 1);
    return [`>=${lowest}`, `<${kept.with(-1, (kept.at(-1) ?? 0) + 1).join('.')}`];
  });
}
