import { describe, expect, test } from 'vitest';
import { reproduction as inGo } from '../../../src/benchmark/languages/go/reproduction.ts';
import { reproduction as inJavaScript } from '../../../src/benchmark/languages/javascript/reproduction.ts';

/** In a test file, `+` starts each line that the fix added, and `// !` ends the one that failed. */
function reportOf(reproduction, marked, id, seen = {}) {
  const lines = marked.split('\n');
  const file = {
    before: lines.filter((line) => !line.startsWith('+')).join('\n'),
    after: marked.replace(/^\+/gm, ''),
  };
  const line = lines.findIndex((each) => each.endsWith('// !')) + 1 || null;
  return reproduction(file, [{ id, line, why: '', error: null, compared: [], parameters: {}, variables: {}, ...seen }]);
}

describe('a Go failure', () => {
  test('has what the failing check depends on, and the new checks after it', () => {
    const file = `package calc

import "testing"

func TestOther(t *testing.T) { t.Fatal(unused) }

func TestHalf(t *testing.T) {
	t.Parallel()
	c := newCalc()
	other := Half(2)
	if other != 1 {
		t.Error("old")
	}
+	if err := c.Load(\`a
+ b\`); err != nil {
+		t.Fatal(err)
+	}
+	// Half must round down with a shift.
+	if got := c.Half(9); got != c.four {
+		t.Errorf("got %d", got) // !
+	}
+	assert.Equal(t, 0, c.Half(1), "use a shift")
	assert.True(t, c.Ready())
}

func newCalc() *Calc { return &Calc{} }

type Calc struct{}

func (Calc) Half() {}

var unused = 1
`;
    const why = 'calc_test.go:20: TestHalf got 5 at 0xc000012345';
    expect(reportOf(inGo, file, 'calc_test.go::TestHalf', { why })).toMatchInlineSnapshot(`
      "package calc
      func newCalc() *Calc {
        return &Calc{}
      }
      type Calc struct{}
      func (Calc) Half() {}

      c := newCalc()
      c.Load(\`a
       b\`)
      got := c.Half(9)
      got
      // Expected: c.four
      // Actual: the check reports: <test> got 5 at <address>
      c.Half(1)
      // Expected: 0"
    `);
  });

  test.each([
    ['[]struct{ name, in string }', '{name: "odd one", in: "9"}', '_', 'tt.name', '{in: "9"}'],
    ['[]struct{ name, in string }', '{"odd one", "9"}', '_', 'tt.name', '{"…", "9"}'],
    ['map[string]struct{ in string }', '"odd one": {"9"}', 'name', 'name', '"…": {"9"}'],
  ])('has only the failing row of %s, without its name: %s', (type, row, key, title, shown) => {
    const file = `package calc
func TestHalf(t *testing.T) {
	tests := ${type}{
		${row.replace('odd', 'old').replace('9', '2')},
+		${row.replace('odd', 'even').replace('9', '8')},
+		${row},
	}
	for ${key}, tt := range tests {
		t.Run(${title}, func(t *testing.T) {
			Half(tt.in) // !
		})
	}
}`;
    const report = reportOf(inGo, file, 'calc_test.go::TestHalf/odd_one', { error: 'panic: not even' });
    expect(report).toBe(`package calc

tests := ${type}{
  ${shown},
}
for ${key}, tt := range tests {
  Half(tt.in)
  // Expected: no error
  // Actual: panics with not even
}`);
  });

  test('has the call that a deferred check is about, and the old checks of a new row', () => {
    const file = `package a
func TestA(t *testing.T) {
	for _, tt := range []T{
		{1, 1},
+		{2, 4},
	} {
		defer func() {
			if recover() == nil { t.Error("no") } // !
		}()
		got := Square(tt.in)
		if got != tt.want { t.Error("no") }
	}
	Close()
}`;
    const report = reportOf(inGo, file, 'a_test.go::TestA');
    expect(report).toMatch(/T\{\s+\{2, 4\},\s+\}.*Actual: nil.*Square\(tt.in\)\s+got\s+\/\/ Expected: tt.want\s+\}$/s);
    const deferred = `package a\nfunc TestA(t *testing.T) {\n\tdefer func() {\n\t\tt.Error() // !\n\t}()\n\tOpen()\n}`;
    expect(reportOf(inGo, deferred, 'a_test.go::TestA')).toMatch(/\}\(\)\nOpen\(\)$/);
  });

  test.each([
    ['c.Assert(Half(9), qt.Equals, 4, qt.Commentf("shift"))', ['4', '5'], 'Half(9)\n// Expected: 4\n// Actual: 5'],
    ['qt.Assert(t, Half(9), qt.IsNil)', [], 'Half(9)\n// Expected: is nil\n// Actual: the check reports: wrong'],
    ['assert.Regexp(t, "^4", Half(9))', [], 'Half(9)\n// Expected: regexp "^4"\n// Actual: the check reports: wrong'],
    ['g.Expect(Half(9)).To(Equal(4))', [], 'g.Expect(Half(9)).To(Equal(4))\n// Actual: the check reports: wrong'],
  ])('says no more than is known of %s', (check, compared, shown) => {
    const file = `package a\nfunc TestA(t *testing.T) {\n${check} // !\n}`;
    expect(reportOf(inGo, file, 'a_test.go::TestA', { compared, why: 'wrong' })).toBe(`package a\n\n${shown}`);
  });

  test('is not written if its file lacks the test', () =>
    expect(
      reportOf(inGo, 'package a\nfunc TestA(t *testing.T) { A() }', 'a_test.go::TestB', { error: 'panic: no' }),
    ).toBeUndefined());
});

describe('a JavaScript failure', () => {
  test('has its imports, hooks and set-up, and no title or other test', () => {
    const file = `import { describe, expect, it } from 'vitest';
import { Calc, type Mode, unused } from '../src';
import other from './other';

describe('Calc', () => {
  let calc;
  beforeEach(() => {
    calc = new Calc();
  });
  afterEach(() => calc.close());
  it('is old', () => expect(other).toBe(1));
+  it('shifts the number', async () => {
+    const mode: Mode = 'down';
+    const spare = 1;
+    expect(calc.half(2)).toBe(spare);
+    expect(await calc.half(9, mode)).toEqual({ n: 4 }); // !
+    expect(() => calc.half(-1)).toThrow('negative');
+    expect(calc.log).not.toHaveLength(0);
+  });
});`;
    const compared = ['{ n: 4.5 }', '{ n: 4 }'];
    expect(reportOf(inJavaScript, file, 'a.ts::Calc > shifts the number', { compared })).toMatchInlineSnapshot(`
      "import { Calc, type Mode } from '../src';

      let calc;
      beforeEach(() => {
        calc = new Calc();
      });
      const mode: Mode = 'down';
      await calc.half(9, mode)
      // Expected: { n: 4 }
      // Actual: { n: 4.5 }
      calc.half(-1)
      // Expected: to throw 'negative'
      calc.log
      // Expected: not to have length 0"
    `);
  });

  test('keeps the callback that a check is in, and not its message', () => {
    const file = `var lib = require('../');
test('get()', function (t) {
+  t.test('trims', function (st) {
+    lib.get('/a', function (error, body) {
+      st.error(error);
+      st.ok(body.isDone, 'calls flush first'); // !
+      st.end();
+    });
+  });
  t.end();
});`;
    const why = 'AssertionError: calls flush first: got false, expected true';
    expect(
      reportOf(inJavaScript, file, 'a.js::get() > trims', { why, compared: ['false', 'true'] }),
    ).toMatchInlineSnapshot(`
      "var lib = require('../');

      lib.get('/a', function (error, body) {
        body.isDone
        // Expected: a true value
        // Actual: a false value
      });"
    `);
  });

  test('has the failing row of a table', () => {
    const file = `test.each([
  ['a', 1],
+  ['bb', 2],
+  ['ccc', 3],
])('size of %s', (text, size) => {
  assert.strictEqual(sizeOf(text), size); // !
});`;
    expect(reportOf(inJavaScript, file, 'a.js::size of ccc', { compared: ['0', '3'] })).toMatchInlineSnapshot(`
      "for (const [text, size] of [
        ['ccc', 3],
      ]) {
        sizeOf(text)
        // Expected: size
        // Actual: 0, and not 3
      }"
    `);
  });

  test('has an old row if the title quotes more of it than of a new one', () => {
    const file = `for (const row of [
  ['https://a.example/', './b'],
+  ['https://a.example/', '../c'],
]) test(\`join \${row}\`, () => {
  expect(join(...row)).toBeTruthy(); // !
});`;
    expect(reportOf(inJavaScript, file, 'a.js::join https://a.example/,./b')).toMatch(
      /^(?!.*\.\.\/c).*'\.\/b'.*Expected/s,
    );
  });

  const WITH_HELPER = `checkAll(half, {
  'a\\\\b': 1,
+  'a\\\\c': 2,
+  'a\\\\d': 3,
});
checkAll(third, { size: half });
configure({ size: 1 });
function checkAll(f, rows) {
  for (const row in rows) it(row, () => {
    expect(f(row)).toBe(rows[row]); // helper
  });
}
it('own', () => {
  expect(half(2)).toEqual({ size: 1 }); // own
});`;

  test('has none of the calls that define other tests', () =>
    expect(reportOf(inJavaScript, WITH_HELPER.replace('// own', '// !'), 'a.js::own')).toMatch(/^half\(2\)\n/));

  test('has the failing case that is given to a helper', () => {
    const report = reportOf(inJavaScript, WITH_HELPER.replace('// helper', '// !'), 'a.js::a\\c');
    expect(report.split('\n\n')).toEqual([
      "checkAll(half, {\n  'a\\\\c': 2,\n});",
      expect.stringMatching(/^function checkAll.*f\(row\)/s),
    ]);
  });

  test('has a loop whose body has no braces', () => {
    const file = `[1,\n+2].forEach((n) => it(\`of \${n}\`, () =>\n  expect(half(n)).toBe(1) // !\n));`;
    expect(reportOf(inJavaScript, file, 'a.js::of 2', { compared: ['0', '1'] })).toBe(
      '[\n  2,\n].forEach((n) => {\n  half(n)\n  // Expected: 1\n  // Actual: 0\n});',
    );
  });

  test.each([
    ['t.equal(f(), long)', [`${'a'.repeat(400)}b`, `${'a'.repeat(400)}c`], /Actual: …a{40}b, and not …a{40}c$/],
    ['t.doesNotThrow(f)', ['TypeError: no\n    at inner (/tree/lib/a.js:1:1)', 'undefined'], /throws TypeError: no$/],
  ])('says what %s saw', (check, compared, expected) =>
    expect(reportOf(inJavaScript, `test('a', (t) => {\n${check}; // !\n});`, 'a.js::a', { compared })).toMatch(
      expected,
    ),
  );

  test.each(['expect(first()).toBe(1); // !', ''])('is not placed on a line of compiled code (%#)', (other) => {
    const file = `it('starts', () => {\n${other}\n});\nit('ends', () => {\nconst n = 2; // !\nexpect(second()).toBe(n);\n});`;
    expect(reportOf(inJavaScript, file, 'a.js::ends', { compared: ['0', '2'] })).toBe(
      'const n = 2;\nsecond()\n// Expected: n\n// Actual, somewhere in this: 0, and not 2',
    );
  });

  test('is found by its title if no line is known', () => {
    const file = `describe('a', () => { it('ends', () => { first().should.equal(1); }); });
+describe('b', () => { it('ends', () => { second().should.equal(2); }); });`;
    expect(reportOf(inJavaScript, file, 'a.js::b > ends', { error: 'Error: Timeout' })).toMatchInlineSnapshot(`
      "second()
      // Expected: 2
      // Actual, somewhere in this: throws Error: Timeout"
    `);
  });
});
