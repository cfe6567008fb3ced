import { distinct, groupBy } from '../../../../dataset/text/order.ts';
import type { TestDefinition } from '../../../run/source-reader.ts';
import { type Binding, readModule, type Scope } from './test-scopes.ts';

/** Lists a module's tests. An inherited one is listed under each class that has it. */
export function testDefinitions(text: string): TestDefinition[] {
  const module = readModule(text);
  const scopes = withInnerScopes(module, '');
  const ofModule = groupBy(bindingsOf(module), ({ name }) => name);
  return scopes.flatMap(({ scope, prefix }, index) => {
    const owners = withBases(scopes, index);
    const ofClasses = groupBy(scope === module ? [] : owners.flatMap(bindingsOf), ({ name }) => name);
    // A later definition replaces an earlier one, and a class's own replaces that of its base.
    const members = new Map(owners.toReversed().flatMap((owner) => owner.members.map((each) => [each.name, each])));
    return [...members.values()]
      .filter((member) => member.kind === 'test')
      .map((test) => {
        const bindings = [...scope.decorators, ...referenced([test, ...scope.decorators], [ofClasses, ofModule])];
        const referencedCode = distinct(bindings.map(({ code }) => code)).join('\n');
        return { qualifiedName: prefix + test.name, name: test.name, code: test.code, referencedCode };
      });
  });
}

/** Reads a pytest id such as `tests/test_a.py::Class::test_b[1]`. Before version 4, pytest put `::()` after a class. */
export function namesOfTest(id: string): Pick<TestDefinition, 'qualifiedName' | 'name'> {
  const path = id.slice(id.indexOf('::') + 2).replace(/\[.*/s, '');
  const parts = path.split('::').filter((part) => part !== '()');
  return { qualifiedName: parts.join('.'), name: parts.at(-1) ?? '' };
}

/** Lists a scope and the classes inside it, in the order of the file, each with the start of its members' qualified names. */
function withInnerScopes(scope: Scope, prefix: string): { scope: Scope; prefix: string }[] {
  const classes = scope.members.filter((member) => member.kind === 'scope');
  return [{ scope, prefix }, ...classes.flatMap((each) => withInnerScopes(each, `${prefix}${each.name}.`))];
}

/** Lists one of the scopes and, nearest first, the classes of the same file that it inherits from. */
function withBases(scopes: { scope: Scope; prefix: string }[], index: number): Scope[] {
  const found = new Set([index]);
  for (const heir of found) {
    for (const name of scopes[heir]?.scope.bases ?? []) {
      const base = scopes.findLastIndex(({ prefix }, at) => at < heir && prefix === `${name}.`);
      if (base !== -1) found.add(base);
    }
  }
  return [...found].flatMap((at) => scopes[at]?.scope ?? []);
}

function bindingsOf({ statements, members }: Scope): Binding[] {
  return [...statements, ...members.filter((member) => member.kind === 'helper')];
}

/** Lists the bindings that these mention, directly or through one another. */
function referenced(start: Binding[], tables: Map<string, Binding[]>[]): Binding[] {
  const found = new Set(start);
  for (const { mentions } of found)
    for (const byName of tables)
      for (const name of mentions) for (const each of byName.get(name) ?? []) found.add(each);
  return [...found].slice(start.length);
}
