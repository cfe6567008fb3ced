import { expect, test } from 'vitest';
import { requireLanguage } from '../../../src/benchmark/languages/choose.ts';
import { python } from '../../../src/benchmark/languages/python/language.ts';

test.each([
  [['a.go', 'a_test.go'], 'its language, Go, is not read'],
  [['a.rs', 'b.rs', 'scripts/release.py'], 'its language, Rust, is not read'],
  [['a.zig'], 'its language is not read'],
])('a project of %j is not mined', (files, reason) => expect(requireLanguage(python, files)).rejects.toThrow(reason));

test('a Python project with more files in another language is mined, even where it has no candidate', () =>
  expect(requireLanguage(python, ['m.py', 'test_m.py', 'a.js', 'b.js', 'c.js'])).resolves.toBeUndefined());
