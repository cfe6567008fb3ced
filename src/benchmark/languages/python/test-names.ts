// Reads the names by which datasets list Python tests.

/** As unittest prints a test: `test_a (tests.test_a.Counts)`. A subtest's parameters or the result may follow. */
const UNITTEST_NAME = /^([\p{L}\d_]+) \(([\p{L}\d_.]+)\)(?: .*)?$/su;
const DOTTED_NAME = /^[\p{L}\d_]+(\.[\p{L}\d_]+)+$/u;

/**
 * Rewrites a test's name as a pytest id. It may be written as pytest, unittest, nose or a JUnit report writes it.
 * A module is looked for among `files`, of which the first that fits is taken.
 */
export function idOfTest(name: string, files: string[]): string {
  const [, method, owner] = UNITTEST_NAME.exec(name) ?? [];
  const [, address = '', parameters = ''] = /^([^[]*)(.*)$/s.exec(owner ?? name) ?? [];
  const [first = '', ...rest] = address.replaceAll('::()', '').split(/::?/);
  const path = first.replaceAll('\\', '/').replace(/^\.\//, '');
  const isPath = path.endsWith('.py') || files.includes(path) || !DOTTED_NAME.test(path);
  if (isPath && !path.endsWith('.py') && !owner) return [path, ...rest].join('::') + parameters;

  const parts = [...(isPath ? [path] : locate(path.split('.'), files)), ...rest.flatMap((part) => part.split('.'))];
  // Since Python 3.11, unittest repeats the method inside the brackets.
  if (method !== undefined && parts.at(-1) !== method) parts.push(method);
  return parts.join('::') + parameters;
}

/**
 * Replaces the module at the start of a dotted name by its file. The import path may start in any folder, as Django's
 * starts in `tests/`. Without a module, as in `Counts.test_a`, the parts stay as they are.
 */
function locate(parts: string[], files: string[]): string[] {
  for (let length = parts.length; length > 0; length--) {
    const stem = parts.slice(0, length).join('/');
    const endings = [`${stem}.py`, `${stem}/__init__.py`];
    const file =
      endings.find((ending) => files.includes(ending)) ??
      files.find((path) => endings.some((ending) => path.endsWith(`/${ending}`)));
    if (file !== undefined) return [file, ...parts.slice(length)];
  }
  return parts[0] === '__main__' ? parts.slice(1) : parts;
}

/** Returns the file in a pytest id. Undefined for a name that starts at a class or a function, as SymPy's do. */
export function fileOfTest(name: string): string | undefined {
  return /^[\p{L}\d_]+($|\[|::)/u.test(name) ? undefined : name.split('::')[0];
}
