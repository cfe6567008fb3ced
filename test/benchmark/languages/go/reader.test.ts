import { describe, expect, test } from 'vitest';
import { goSource as reader } from '../../../../src/benchmark/languages/go/reader.ts';
import { customTags } from '../../../../src/benchmark/languages/go/tests/header.ts';

const FILE = `package a

import (
	"fmt"
	"os"
	"testing"

	yaml "example.com/go-yaml/v2"
)

var rows = []int{1}

type Counts struct{ Suite }

func (s *Counts) SetupTest() {}
func (s *Counts) TestOne()   {}
func (s *Other) TestTwo()    {}

func TestMain(m *testing.M)   { os.Exit(m.Run()) }
func TestCounts(t *testing.T) { run(t, new(Counts)) }
func Testimony(t *testing.T)  {}
func FuzzA(f *testing.F)      {}
func ExampleSilent()          {}

// TestRows has a table.
func TestRows(t *testing.T) {
	yaml.Check(rows)
}

func ExampleA() {
	fmt.Println(1)
	// Output: 1
}
`;

const changedBy = (from, to) => {
  const [before, after] = [FILE, FILE.replace(from, to)].map(reader.tests);
  return after.filter((test, at) => JSON.stringify(test) !== JSON.stringify(before[at])).map(({ name }) => name);
};

describe('the tests of a file', () => {
  test('are what Go runs, and the methods of suites', () => {
    expect(reader.tests(FILE).map(({ qualifiedName }) => qualifiedName)).toEqual([
      ...['TestCounts/TestOne', 'Other/TestTwo', 'TestCounts', 'FuzzA', 'TestRows', 'ExampleA'],
    ]);
  });

  test.each([
    ['a row of its table', '{1}', '{1, 2}', ['TestRows']],
    ["an example's output", 'Output: 1', 'Output: 2', ['ExampleA']],
    ["a suite's method", 'TestOne()   {}', 'TestOne() { s.Fail() }', ['TestOne']],
    ['no comment', 'yaml.Check(rows)', 'yaml.Check(rows) // A note.', []],
  ])('change with %s', (_, from, to, names) => {
    expect(changedBy(from, to)).toEqual(names);
  });

  test('are removed with their comments, and with the imports that only they used', () => {
    const rest = reader.withoutTests(FILE, ['TestRows', 'ExampleA']);
    expect(rest).not.toMatch(/yaml|fmt|table/);
    expect(rest).toContain('\t"os"\n\t"testing"\n');
    expect(reader.tests(rest)).toHaveLength(4);
  });
});

test.each([
  ['TestA', 'TestA', undefined, 'TestA'],
  ['./d/a_test.go::TestA/two words', 'd/a_test.go::TestA/two_words', 'd/a_test.go', 'TestA'],
  ['example.com/m/d::TestA/b', 'example.com/m/d::TestA/b', undefined, 'TestA'],
  ['TestIP/::1', 'TestIP/::1', undefined, 'TestIP'],
  ['TestFiles/a_test.go', 'TestFiles/a_test.go', undefined, 'TestFiles'],
  ['a_test.go::TestSuite/TestB/c', 'a_test.go::TestSuite/TestB/c', 'a_test.go', 'TestSuite/TestB'],
])('the name %s is read', (name, id, file, qualifiedName) => {
  expect(reader.idOfTest(name, [])).toBe(id);
  expect([reader.fileOfTest(id), reader.namesOfTest(id).qualifiedName]).toEqual([file, qualifiedName]);
});

test.each(
  Object.entries({
    source: ['a.go', 'cmd/tool/main.go', 'internal/doc/a.go'],
    test: ['a_test.go', 'd/testdata/a.go', 'fixtures/a.env', 'internal/testutil/a.go', 'd/a.golden'],
    other: ['go.mod', 'vendor/example.com/m/a.go', 'vendor/example.com/test/a.go', '_examples/a.go', 'examples/a.go'],
    'unread-source': ['a.c', 'a_amd64.s'],
  }),
)('paths of the kind %s are known', (kind, paths) => {
  expect(paths.map(reader.pathKinds(paths))).toEqual(paths.map(() => kind));
});

test('a file that Go does not build has no tests', () => {
  const paths = ['a_test.go', 'testdata/a_test.go', 'vendor/m/a_test.go', '_old/a_test.go', '_a_test.go'];
  expect(paths.filter(reader.isTestFile)).toEqual(['a_test.go']);
});

test.each([
  ['//go:build integration && !windows && (linux || slow) && go1.21', ['integration', 'slow']],
  ['// +build integration,!race', ['integration']],
  ['//go:build !(a && b) && ignore', []],
  ['/* A licence. */\r\n//go:build db\r', ['db']],
])('the tags of %j are the own ones that it asks for', (header, tags) => {
  expect(customTags(`${header}\n\npackage a\n\n//go:build late\n`)).toEqual(tags);
});

test.each([
  ['undefined: New', true],
  ['undefined: a.New', true],
  ['b.Len undefined (type B has no field or method Len)', true],
  ['unknown field Size in struct literal of type B', true],
  ['undefined: Old', false],
  ['too many arguments in call to New', false],
])('the error "%s" is for a name that the fix adds: %s', (error, expected) => {
  const before = 'package a\n\ntype B struct{}\n\nfunc (A) Len() {}\nfunc Old() {}\n';
  const after = `${before.replace('struct{}', 'struct{ Size int }')}func (B) Len() {}\nfunc New() {}\n`;
  expect(reader.lacksName(`it does not compile: a_test.go:3: ${error}`, { before, after })).toBe(expected);
});

test('tests that have to fail are built with the file beside them, and use its checks', () => {
  const text = '//go:build db\n\npackage a_test\n\nimport "github.com/stretchr/testify/assert"\n';
  const { files, names } = reader.failingTests('d/a_test.go', text, 'xyz');
  const written = files.get('d/xyz_test.go');
  expect(written).toMatch(/^\/\/go:build db\n\npackage a_test\n[\s\S]*xyz0\.Equal\(t, 1, 2\)/);
  expect(reader.tests(written).map(({ name }) => name)).toEqual(names);
});

test("only a folder in place of a module is one of go.mod's test settings", () => {
  const settingsOf = reader.testSettingsIn('d/go.mod');
  expect(settingsOf('require a.b/c v1.1.0\nreplace a.b/c => a.b/d v1.0.0')).toBe(settingsOf(''));
  expect(settingsOf('replace (\n\ta.b/c => ./fake // A note.\n)')).not.toBe(settingsOf(''));
});
