import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { DatasheetError } from '../model/failure.ts';
import { shellWord } from '../model/phrases.ts';
import { Transaction } from '../plan/transaction.ts';

const CONFIGS = ['lefthook', '.lefthook', '.config/lefthook'].flatMap((stem) =>
  ['yml', 'yaml', 'toml', 'json'].map((ending) => `${stem}.${ending}`),
);

/** Finds lefthook's config, if there is one. lefthook overwrites the hook file, so the check must go in its config. */
export function lefthookConfig(top: string): string | undefined {
  return CONFIGS.map((name) => join(top, name)).find(existsSync);
}

/** Adds this dataset's command to lefthook's config, or removes it. Returns whether the file changed. */
export async function editLefthook(file: string, top: string, prefix: string, isWanted: boolean): Promise<boolean> {
  const name = prefix ? `datasheet ${prefix}` : 'datasheet';
  const bins = prefix ? '$PWD/node_modules/.bin:$OLDPWD/node_modules/.bin' : '$PWD/node_modules/.bin';
  const run = `${prefix && `cd ${shellWord(`./${prefix}`)} && `}PATH="${bins}:$PATH" datasheet check --staged`;
  const document = parseDocument(readFileSync(file, 'utf8'));
  if (!/\.ya?ml$/.test(file) || document.errors.length > 0) {
    const edit = isWanted ? `Add a pre-commit command that runs: ${run}` : 'Take the datasheet command out of it.';
    throw new DatasheetError(
      'cannot-rewrite',
      `lefthook manages the hooks here, and only a valid YAML config can be edited. ${edit}`,
      { file: file.slice(top.length + 1) },
    );
  }

  const path = ['pre-commit', 'commands', name];
  if (document.hasIn(path) === isWanted) return false;
  if (isWanted) {
    for (const key of [path.slice(0, 1), path.slice(0, 2)])
      if (!isMap(document.getIn(key))) document.setIn(key, document.createNode({}));
    document.setIn(path, { run });
  } else {
    document.deleteIn(path);
    for (const key of [path.slice(0, 2), path.slice(0, 1)]) {
      const left = document.getIn(key);
      if (isMap(left) && left.items.length === 0) document.deleteIn(key);
    }
  }
  await Transaction.run(top, (transaction) =>
    transaction.write(file, document.toString({ lineWidth: 0, flowCollectionPadding: false })),
  );
  return true;
}
