import { expect, test } from 'vitest';
import { JOURNAL_FILE } from '../../src/dataset/storage/write/unfinished.ts';
import { dataset, record } from '../support/folder.ts';

const halfEdited = () => dataset([record(1)]).write({ [JOURNAL_FILE]: '{}' });

test.each([
  'check',
  'build --check',
  'figures',
  'explain records',
  'diff HEAD',
  'score solved.txt',
  'withhold --dry-run',
  'verify',
  'mine --dry-run',
])('`%s` only reads, so a half-done edit stops it', async (command) => {
  const { message } = await halfEdited().failure(...command.split(' '), '--offline');
  expect(message).toContain('is still running, or was interrupted');
});

test('`hook` does not open the dataset, so a half-done edit does not stop it', async () => {
  const { stdout } = await halfEdited().commit().ok('hook', 'uninstall');
  expect(stdout).toBe('No hook checks this dataset.\n');
});
