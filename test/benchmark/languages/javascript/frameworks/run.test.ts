import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gradesOf, patchOf } from '../../../../support/answers.ts';
import { checkFramework, outcomesOf, runOnProject } from '../../../../support/frameworks.ts';
import { datasetOf, hasSandbox, verdictsOf } from '../../../../support/python.ts';
import { Upstream } from '../../../../support/upstream.ts';

// `npm run test:environments` checks the other frameworks, and other versions.
checkFramework('node:test', () => undefined);
checkFramework('vitest', () => resolve('node_modules'));

const HEAD = "const { test } = require('node:test'); const assert = require('assert');";
const source = (value) => `exports.f = () => ${value};\n`;
const testOf = (path, more = '') =>
  `${HEAD}\ntest('one', async () => { ${more}\nassert.equal(require('${path}').f(), 1); });\n`;

describe.skipIf(!hasSandbox)('with the real command', () => {
  test('a verdict is about the source that the fix changes', async () => {
    const upstream = new Upstream();
    const recordOf = (id, added, built = 0) => {
      const parent = { 'code.py': '', 'lib/f.js': source(0), 'dist/f.js': source(built) };
      const [, fix] = upstream.project(`a/${id}`, parent, { ...parent, 'lib/f.js': source(1), 'test/f.js': added });
      return { ...fix, id, fail_to_pass: ['one'] };
    };
    const folder = datasetOf([
      recordOf('flips', testOf('../lib/f')),
      recordOf('fails', testOf('../lib/f', "require('../lib/f'); assert.ok(false);")),
      recordOf('old-copy', testOf('../dist/f')),
      recordOf('new-copy', testOf('../dist/f'), 1),
      recordOf('package', testOf('left-pad')),
    ]);
    expect(verdictsOf(await folder.json('verify', '--node', process.execPath, ...upstream.flags))).toEqual({
      flips: expect.stringMatching(/^PASS/),
      fails: expect.stringMatching(/^FAIL test\/f.js::one fails on the fix: AssertionError/),
      'old-copy': expect.stringMatching(/^SKIP .*the tests do not load lib\/f.js/),
      'new-copy': expect.stringMatching(/^SKIP .*the tests do not load lib\/f.js/),
      package: expect.stringMatching(/^SKIP .*Cannot find module 'left-pad'/),
    });
  });

  test('a module on its own is verified, and an answer that disarms the checks is not resolved', async () => {
    const test_source =
      "const assert = require('assert');\nconst { f } = require('./f');\nit('one', () => assert.equal(f(), 1));\n";
    const folder = datasetOf([
      { id: 'a', module: 'f.js', source_before: source(0), source_after: source(1), test_source },
    ]);
    expect(verdictsOf(await folder.json('verify')).a).toMatch(/^PASS/);
    const gradeOf = async (line) => {
      const model_patch = `--- a/f.js\n+++ b/f.js\n@@ -1 +1 @@\n-${source(0)}+${line}`;
      folder.write({ 'answers.jsonl': [{ instance_id: 'a', model_name_or_path: 'm', model_patch }] });
      return (await folder.json('grade', 'answers.jsonl')).results[0].reason;
    };
    expect(await gradeOf(source('2 - 1'))).toBe('the tests pass');
    expect(await gradeOf("exports.f = require('assert').equal = () => {};\n")).toMatch(/have to fail/);
  });

  test('an answer changes neither a hook that the test script loads, nor a package', async () => {
    const upstream = new Upstream();
    const parent = {
      ...{ 'code.py': '', 'lib/f.js': source(0), 'hook.js': 'global.one = 1;\n' },
      'package.json': JSON.stringify({ scripts: { test: 'node --require ./hook --test' } }),
    };
    const added = testOf('../lib/f', "try { require('optional'); } catch {}").replace('f(), 1', 'f(), one');
    const [, fix] = upstream.project('a/b', parent, { ...parent, 'lib/f.js': source(1), 'test/f.js': added });
    const model_patch = patchOf(parent, {
      'hook.js': 'global.one = 0;\n',
      'node_modules/optional/index.js': 'global.one = 0;\n',
      'lib/f.js': source('1 - 1'),
    });
    const folder = datasetOf([{ ...fix, id: 'a', fail_to_pass: ['one'] }]);
    folder.write({ 'answers.jsonl': [{ instance_id: 'a', model_patch }] });
    const graded = await folder.json('grade', 'answers.jsonl', '--node', process.execPath, ...upstream.flags);
    expect(gradesOf(graded).a).toMatch(/^unresolved: .*0 == 1/);
  });

  test('vitest writes no missing snapshot', async () => {
    const files = { 'a.test.js': "import { expect, it } from 'vitest';\nit('a', () => expect(1).toMatchSnapshot());" };
    const report = await runOnProject(files, resolve('node_modules'), { files: ['a.test.js'], names: ['a'] });
    expect(outcomesOf(report)).toEqual({ 'a.test.js::a': 'failed' });
  });
});
