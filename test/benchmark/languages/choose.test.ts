import { expect, test } from 'vitest';
import { projectLanguage } from '../../../src/benchmark/languages/choose.ts';

test.each([
  [['a.java', 'aTest.java'], 'its language, Java, is not read'],
  [['a.rs', 'b.rs', 'scripts/release.py'], 'its language, Rust, is not read'],
  [['a.zig'], 'its language is not read'],
])('a project of %j is not mined', (files, reason) => expect(projectLanguage(files)).rejects.toThrow(reason));

test('a Python project with more files in another language is mined, even where it has no candidate', () =>
  expect(projectLanguage(['m.py', 'test_m.py', 'a.c', 'b.c', 'c.c'])).resolves.toBe('Python'));
