import type { SyntaxNode } from '@lezer/common';
import type { ImportedName, TextOf } from '../../../run/mutation-rules.ts';
import { descendants } from '../../syntax/tree.ts';

const REQUIRE = /^(?:const|let|var|import) [^=]+= require\((['"])([^'"]*)\1\)([\w$.]*);?$/;

/** Lists the values that an `import`, or a declaration of what `require` returns, binds. Types are left out. */
export function importedNames(statement: SyntaxNode, text: TextOf): ImportedName[] {
  if (statement.name === 'VariableDeclaration') return requiredNames(statement, text);
  if (statement.name !== 'ImportDeclaration' || statement.getChild('type')) return [];
  const module = text(statement.getChild('String'));
  return descendants(statement, 'VariableDefinition').flatMap((node) => {
    const original = node.prevSibling?.name === 'as' ? node.prevSibling.prevSibling : undefined;
    if ((original ?? node).prevSibling?.name === 'type') return [];
    const name = text(node);
    const item = original ? `${text(original)} as ${name}` : name;
    const clause = node.parent?.name === 'ImportGroup' ? `{ ${item} }` : item;
    return { name, source: `${module.slice(1, -1)} ${clause}`, alone: `import ${clause} from ${module};` };
  });
}

function requiredNames(statement: SyntaxNode, text: TextOf): ImportedName[] {
  const [, , module, path] = REQUIRE.exec(text(statement)) ?? [];
  if (module === undefined || !statement.parent?.type.isTop) return [];
  return descendants(statement, 'VariableDefinition').map((node) => {
    const target = node.parent?.name === 'PatternProperty' ? `{ ${text(node.parent)} }` : text(node);
    const alone = `var ${target} = require('${module}')${path};`;
    return { name: text(node), source: alone, alone };
  });
}
