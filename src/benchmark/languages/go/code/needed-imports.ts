// Go compiles no file with an unused import, so a mutant's imports have to follow its code.

import type { SyntaxNode } from '@lezer/common';
import type { BeforeAndAfter } from '../../../run/source-reader.ts';
import { descendants } from '../../syntax/tree.ts';
import { GoFile } from './parse.ts';

interface Imports {
  file: GoFile;
  /** By the names that they give to packages. */
  specs: Map<string, SyntaxNode>;
  /** The names that stand before a dot. */
  qualifiers: Set<string>;
}

/** Removes the imports that only the fixed code used, and restores those that a mutant's old code uses. */
export function withNeededImports(mutant: string, fix: BeforeAndAfter<string>): string {
  const [own, before, after] = [importsOf(mutant), importsOf(fix.before), importsOf(fix.after)];
  const unused = [...own.specs].filter(([name]) => after.qualifiers.has(name) && !own.qualifiers.has(name));
  // A qualifier that the fixed code has without an import is a variable.
  const lost = [...before.specs].filter(
    ([name]) => own.qualifiers.has(name) && !own.specs.has(name) && !after.qualifiers.has(name),
  );
  const trimmed = unused.reduceRight((text, [, spec]) => {
    const node = spec.parent?.name === 'ImportDecl' ? spec.parent : spec;
    const { from, to } = own.file.startsLine(node) ? own.file.lineRange(node) : node;
    return text.slice(0, from) + text.slice(to);
  }, mutant);
  const clause = own.file.root.getChild('PackageClause');
  const at = clause ? own.file.lineRange(clause).to : 0;
  const restored = lost.map(([, spec]) => `\nimport ${before.file.text(spec)}\n`);
  return trimmed.slice(0, at) + restored.join('') + trimmed.slice(at);
}

function importsOf(text: string): Imports {
  const file = new GoFile(text);
  const specs = file.root.getChildren('ImportDecl').flatMap((each) => descendants(each, 'ImportSpec'));
  const qualifiers = descendants(file.root, 'VariableName').filter(({ nextSibling }) => nextSibling?.name === '.');
  return {
    file,
    specs: new Map(specs.map((spec) => [file.text(spec.getChild('DefName')) || packageName(file.text(spec)), spec])),
    qualifiers: new Set(qualifiers.map((name) => file.text(name))),
  };
}

/** Guesses a package's name from its quoted path, by the usual conventions: `go-yaml/v2` and `yaml.v3` are `yaml`. */
function packageName(path: string): string {
  const folder = path
    .slice(1, -1)
    .replace(/[./]v\d+$/, '')
    .replace(/.*\//, '');
  return folder.replace(/^go-|[-.]go$/g, '').replaceAll('-', '');
}
