import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { groupBy } from '../../../../dataset/text/order.ts';
import type { BeforeAndAfter, ChangedFunction, ChangedUnit, SourceChange } from '../../../run/source-reader.ts';
import { descendants } from '../../syntax/tree.ts';
import { docstring, flattened, outline, type PythonDefinition } from './outline.ts';
import { hasSyntaxError, PythonFile } from './syntax.ts';

interface Version {
  file: PythonFile;
  /** Each has the lines that are not those of its members. */
  definitions: (PythonDefinition & { lines: string[] })[];
}

/** Finds the functions and classes in which two versions of a file differ. Comments and blank lines do not count. */
export function compare(texts: BeforeAndAfter<string>): SourceChange {
  const [before, after] = [readVersion(texts.before), readVersion(texts.after)];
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
    .filter((unit) => !isDeepStrictEqual(unit.before, unit.after));
  const isOneFunction = units.filter(({ name }) => name !== '').length === 1;
  return { units, onlyFunction: isOneFunction ? onlyFunction(before, after) : undefined };
}

function readVersion(text: string): Version {
  const file = new PythonFile(text);
  const definitions = flattened(outline(file)).map((definition) => {
    const members = definition.members.map(({ statement }) => statement);
    return { ...definition, lines: file.codeLines(definition.statement, members) };
  });
  return { file, definitions };
}

/** Outside the function, the fix may only add lines to the module, and none with a name that the function uses. */
function onlyFunction(before: Version, after: Version): ChangedFunction | undefined {
  const [index = -1, ...others] = after.definitions.flatMap(({ qualifiedName, lines }, at) =>
    qualifiedName === '' || isDeepStrictEqual(lines, before.definitions[at]?.lines) ? [] : at,
  );
  if (others.length > 0) return undefined;
  const [broken, fixed] = [before.definitions[index], after.definitions[index]];
  if (broken?.kind !== 'function' || fixed?.kind !== 'function') return undefined;
  if (hasSyntaxError(broken.statement) || hasSyntaxError(fixed.statement)) return undefined;
  const restBefore = before.file.codeLines(before.file.root, [broken.statement]);
  const restAfter = after.file.codeLines(after.file.root, [fixed.statement]);
  const edits = diffArrays(restBefore, restAfter);
  if (edits.some(({ removed }) => removed)) return undefined;
  // The tests may never reach the line that needs a new import or constant, so running them would not show the need.
  const addedWords = edits.flatMap(({ added, value }) => (added ? value.join(' ').split(/[^\p{ID_Continue}]+/u) : []));
  if (descendants(fixed.statement, 'VariableName').some((name) => addedWords.includes(after.file.text(name))))
    return undefined;
  return {
    name: fixed.qualifiedName,
    before: before.file.text(before.file.lineRange(broken.statement)),
    after: after.file.text(after.file.lineRange(fixed.statement)),
    // The fix's docstring is taken because the tests hold the code to it. The parent's may describe the defect, or say
    // nothing of the case that was fixed.
    documentation: docstring(after.file, fixed),
  };
}
