import { expect, test } from 'vitest';
import { pythonSource } from '../../../../../src/benchmark/languages/python/source/reader.ts';

const getter = `    @property
    def size(self):
        r"""The size.

        In bytes.
        """
        def inner():
            yield
        return 1  # for now
`;
const before = `LIMIT = 1\nprint >>log, "Python 2"\n\nclass Box:\n${getter}\n    # Next\n    @size.setter\n    def size(self, n):\n        pass\n`;
const fixed = before.replace('return 1', 'return 2');

test('a change in one method gives its exact lines, whatever comments change elsewhere', () => {
  expect(pythonSource.compare({ before, after: `# 2024\n${fixed}` }).onlyFunction).toEqual({
    name: 'Box.size',
    before: getter,
    after: getter.replace('return 1', 'return 2'),
    documentation: 'The size.\n\nIn bytes.',
  });
});

test('a fix that also adds an import that the function does not use is still confined to one function', () => {
  expect(pythonSource.compare({ before, after: `import math\n${fixed}` }).onlyFunction?.name).toBe('Box.size');
});

test.each([
  ['a line added to a second definition', fixed.replace('pass', 'pass\n        del n'), ['Box.size']],
  ['a constant', fixed.replace('LIMIT = 1', 'LIMIT = 2'), ['', 'Box.size']],
  ['a second definition of the name', fixed.replace('pass', 'del n'), ['Box.size']],
  ['an import that it uses', `import math\n${before.replace('return 1', 'return math.e')}`, ['', 'Box.size']],
  ['a new constant that it uses', `É = 2\n${before.replace('return 1', 'return f"{É}"')}`, ['', 'Box.size']],
  ['a new helper', `${fixed}def helper(): pass\n`, ['Box.size', 'helper']],
  ['syntax that cannot be read', before.replace('return 1', 'return 1 $ 2'), ['Box.size']],
])('a change with %s is not confined to one function', (_, after, names) => {
  const { units, onlyFunction } = pythonSource.compare({ before, after });
  expect(units.map(({ name }) => name)).toEqual(names);
  expect(onlyFunction).toBeUndefined();
});

test.each([
  ['Add.\n\n>>> add(1,\n...     2)\n3\n\nIt is fast.', 'Add.\n\nIt is fast.'],
  ['Add. Like this: >>> add(1, 2)\n3', 'Add. Like this:'],
  [
    'Add.\n\nExamples:\n    ```pycon\n    >>> add(1, 2)\n\n    3\n    ```\n\nArgs:\n    a: One',
    'Add.\n\nArgs:\n    a: One',
  ],
  ['Add.\n\nExamples\n--------\n>>> add(1, 2)\n3', 'Add.'],
  ['Add.\n\nExamples:\n    >>> add()\n\n    It gives 0.', 'Add.\n\nExamples:\n\n    It gives 0.'],
  ['Shift as a >>> 2 does.', 'Shift as a >>> 2 does.'],
])('doctests leave %j', (text, prose) => expect(pythonSource.withoutExamples(text, [])).toBe(prose));

const fix = {
  before: `def old(n): return os.sep
class Bag:
    def mode(self): pass
class Box:
    def __init__(self, **options): pass
    def count(self): return self.total
`,
  after: `import os
def old(n, fill=None): return os.sep
def new(): pass
class Bag:
    def mode(self): pass
class Box:
    def __init__(self, **options):
        self.total = 0
        self.label = options.pop("name")
    def count(self): return self.total
    def mode(self): pass
`,
};

test.each([
  ["ImportError: cannot import name 'new' from 'pkg' (/tree/pkg.py)", true],
  ['ImportError: cannot import name new', true],
  ["AttributeError: module 'pkg' has no attribute 'new'", true],
  ["AttributeError: 'Box' object has no attribute 'mode'", true],
  ["AttributeError: 'Box' object has no attribute 'label'", true],
  ["NameError: name 'new' is not defined", true],
  ["TypeError: old() got an unexpected keyword argument 'fill'", true],
  ["TypeError: __init__() got an unexpected keyword argument 'name'", true],
  ["NameError: name 'os' is not defined", false],
  ["AttributeError: 'Box' object has no attribute 'total'", false],
  ["AttributeError: 'NoneType' object has no attribute 'mode'", false],
  ["AttributeError: 'Box' object has no attribute 'cuont'", false],
  ["TypeError: other() got an unexpected keyword argument 'n'", false],
  ['assert 1 == 2', false],
])('%s is for a name that the fix adds: %s', (why, lacks) => expect(pythonSource.lacksName(why, fix)).toBe(lacks));

test('a special method that the fix adds is a missing name', () => {
  const before = 'class Box:\n    size = 1\n';
  const sized = { before, after: `${before}    def __len__(self):\n        return 1\n` };
  expect(pythonSource.lacksName("TypeError: object of type 'Box' has no len()", sized)).toBe(true);
  expect(pythonSource.lacksName("TypeError: 'Box' object is not iterable", sized)).toBe(false);
});
