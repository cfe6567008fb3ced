import { posix } from 'node:path';

/** The test is a `TestCase`, since pytest collects those whatever the project's settings. */
export function emptyTest(beside: string, modules: string[]): { path: string; text: string } {
  const body = [...modules.map((name) => `__import__(${JSON.stringify(name)})`), 'pass'];
  return {
    path: posix.join(posix.dirname(beside), 'test_that_checks_nothing.py'),
    text: `import unittest

class TestNothing(unittest.TestCase):
    def test_nothing(self):
${body.map((line) => `        ${line}\n`).join('')}`,
  };
}
