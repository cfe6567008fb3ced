import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { groupBy } from '../../../dataset/text/order.ts';
import type { BeforeAndAfter, ChangedFunction, ChangedUnit, SourceChange } from '../../run/source-reader.ts';
import { type CodeRules, plainLines, readReliably } from './code-rules.ts';
import { type Definition, flattened, linesOf, nodesOf } from './outline.ts';
import type { ParsedFile } from './parsed-file.ts';
import { descendants } from './tree.ts';

interface Version {
  file: ParsedFile;
  /** Each has the lines that are not those of its members. */
  definitions: (Omit<Definition, 'members'> & { members: Definition[]; lines: string[] })[];
}

/** Finds the functions and classes in which two versions of a file differ. Comments and blank lines do not count. */
export function compare(rules: CodeRules, texts: BeforeAndAfter<string>): SourceChange {
  const [before, after] = [readVersion(rules, texts.before), readVersion(rules, texts.after)];
  const differs = (unit: ChangedUnit): boolean => !isDeepStrictEqual(unit.before, unit.after);
  if (!before || !after) {
    const whole = { name: '', isFunction: false, before: plainLines(texts.before), after: plainLines(texts.after) };
    return { units: [whole].filter(differs) };
  }
  // A name may have several definitions, as a property with a setter has.
  const [old, current] = [before, after].map(({ definitions }) => groupBy(definitions, (each) => each.qualifiedName));
  const units = [...new Map([...(current ?? []), ...(old ?? [])])]
    .map(
      ([name, [{ kind }]]): ChangedUnit => ({
        name,
        isFunction: kind === 'function',
        before: old?.get(name)?.flatMap(({ lines }) => lines) ?? [],
        after: current?.get(name)?.flatMap(({ lines }) => lines) ?? [],
      }),
    )
    .filter(differs);
  const isOneFunction = units.filter(({ name }) => name !== '').length === 1;
  return { units, onlyFunction: isOneFunction ? onlyFunction(rules, before, after) : undefined };
}

function readVersion(rules: CodeRules, text: string): Version | undefined {
  const file = readReliably(rules, text);
  if (!file) return undefined;
  const module: Definition = {
    kind: 'module',
    qualifiedName: '',
    statement: file.root,
    members: rules.definitions(file),
  };
  const definitions = flattened(module).map((definition) => {
    const members = definition.members.flatMap(nodesOf);
    return { ...definition, lines: nodesOf(definition).flatMap((node) => file.codeLines(node, members)) };
  });
  return { file, definitions };
}

/** Outside the function, the fix may only add lines to the module, and none with a name that the function uses. */
function onlyFunction(rules: CodeRules, before: Version, after: Version): ChangedFunction | undefined {
  const [index = -1, ...others] = after.definitions.flatMap(({ qualifiedName, lines }, at) =>
    qualifiedName === '' || isDeepStrictEqual(lines, before.definitions[at]?.lines) ? [] : at,
  );
  if (others.length > 0) return undefined;
  const [broken, fixed] = [before.definitions[index], after.definitions[index]];
  if (broken?.kind !== 'function' || fixed?.kind !== 'function') return undefined;
  if (rules.hasError(broken.statement) || rules.hasError(fixed.statement)) return undefined;
  const restBefore = before.file.codeLines(before.file.root, nodesOf(broken));
  const restAfter = after.file.codeLines(after.file.root, nodesOf(fixed));
  const edits = diffArrays(restBefore, restAfter);
  if (edits.some(({ removed }) => removed)) return undefined;
  // The tests may never reach the line that needs a new import or constant, so running them would not show the need.
  const addedWords = new Set(edits.flatMap(({ added, value }) => (added ? wordsOf(value.join(' ')) : [])));
  const references = descendants(fixed.statement, ...rules.references);
  if (references.flatMap((name) => wordsOf(after.file.text(name))).some((word) => addedWords.has(word)))
    return undefined;
  return {
    name: fixed.qualifiedName,
    before: before.file.text(linesOf(before.file, broken)),
    after: after.file.text(linesOf(after.file, fixed)),
    // The fix's documentation is taken because the tests hold the code to it. The parent's may describe the defect, or
    // say nothing of the case that was fixed.
    documentation: rules.documentation(after.file, fixed),
  };
}

function wordsOf(code: string): string[] {
  return code.match(/\p{ID_Continue}+/gu) ?? [];
}
