import { CONFIG_FILE } from '../config/config.ts';
import { DEFAULT_CORPUS } from '../config/usual-names.ts';
import { shellWord } from '../model/phrases.ts';
import { LOCK_FILE } from '../model/plan.ts';

/** An existing hook that the check cannot be added to is renamed to this, and the new hook runs it. */
export const KEPT_HOOK = 'pre-commit.before-datasheet';

export const SHEBANG = '#!/bin/sh\n';
export const RUN_KEPT_HOOK = `kept="$(dirname "$0")/${KEPT_HOOK}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n`;

/** The lines that open and close one dataset's part of the hook. A repository may hold several datasets. */
export function fences(prefix: string): [string, string] {
  const name = `corpus-datasheet ${JSON.stringify(`./${prefix}`)}`;
  return [`# >>> ${name}\n`, `# <<< ${name}\n`];
}

/**
 * Returns the shell lines that run `check --staged` in the dataset's folder, unless the branch has no dataset there. A
 * linked worktree seldom has a node_modules of its own, so the main worktree's is tried too.
 */
export function hookBlock(prefix: string): string {
  const [open, close] = fences(prefix);
  const inputs = [DEFAULT_CORPUS, CONFIG_FILE, LOCK_FILE].map((file) => shellWord(`./${prefix}${file}`)).join(' ');
  return `${open}(
  if [ -z "$(git --literal-pathspecs ls-files -- ${inputs})" ]; then
    git --literal-pathspecs diff --cached --quiet -- ${inputs} ||
      echo 'datasheet: the dataset has left its folder. If it has moved, run "datasheet hook install" there.' >&2
    exit 0
  fi
  main=$(cd "$(git rev-parse --git-common-dir)/.." && pwd)
  folder=${shellWord(`./${prefix}`)}
  for top in "$PWD" "$main"; do
    up=\${folder%/}
    while :; do
      command="$top/$up/node_modules/.bin/datasheet"
      if [ -x "$command" ]; then break 2; fi
      if [ "$up" = . ]; then break; fi
      up=\${up%/*}
    done
  done
  [ -x "$command" ] || command=$(command -v datasheet) || {
    echo 'datasheet: the command is in neither node_modules nor PATH. Run: npm install --save-dev corpus-datasheet' >&2
    exit 2
  }
  cd "$folder" && "$command" check --staged
) || exit $?
${close}`;
}
