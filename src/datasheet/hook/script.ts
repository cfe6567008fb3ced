import { CONFIG_FILE } from '../../dataset/config/config.ts';
import { LOCK_FILE } from '../../dataset/config/output-files.ts';
import { DEFAULT_CORPUS } from '../../dataset/config/usual-names.ts';
import { shellWord } from '../../dataset/text/phrases.ts';

/** The hooks that run the check. For a merge without conflicts, git runs the second and not the first. */
export const HOOK_NAMES = ['pre-commit', 'pre-merge-commit'] as const;

export const SHEBANG = '#!/bin/sh\n';

/** The advice names no package for npm to fetch, since whatever npm has under this tool's names is someone else's. */
const NO_COMMAND = [
  'datasheet: the command is in neither node_modules nor PATH.',
  'If package.json lists corpus-datasheet, run: npm install',
  'If not, run npm pack in a clone of the tool, and then here: npm install --save-dev /path/to/the/file.tgz',
].map((line) => `echo "${line}" >&2`);

/** The name that an existing hook gets if the check cannot be added to it. */
export function keptName(name: string): string {
  return `${name}.before-datasheet`;
}

/** Returns the shell lines that run the hook that was renamed to `keptName(name)`. */
export function runKeptHook(name: string): string {
  return `kept="$(dirname "$0")/${keptName(name)}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n`;
}

/** The lines that open and close one dataset's part of the hook. A repository may hold several datasets. */
export function blockMarkers(prefix: string): [string, string] {
  const name = `corpus-datasheet ${JSON.stringify(`./${prefix}`)}`;
  return [`# >>> ${name}\n`, `# <<< ${name}\n`];
}

/** Lists the dataset folders that have a block in a hook's text. This is the reverse of `blockMarkers`. */
export function prefixesIn(script: string): string[] {
  return Array.from(script.matchAll(/^# >>> corpus-datasheet (".*")$/gm), ([, name = '']) => JSON.parse(name).slice(2));
}

/** Matches the files that show a folder to be a dataset, in any folder of the repository. */
export const DATASET_PATHSPECS = [CONFIG_FILE, LOCK_FILE].map((file) => `:(glob)**/${file}`);

/**
 * Returns the shell lines that run `check --staged` in the dataset's folder. If git's index has no dataset there, it may
 * have moved, so they check every dataset that the index has. A linked worktree seldom has a node_modules of its own, so
 * the main worktree's is tried too.
 */
export function hookBlock(prefix: string): string {
  const [open, close] = blockMarkers(prefix);
  const inputs = [DEFAULT_CORPUS, CONFIG_FILE, LOCK_FILE].map((file) => shellWord(`./${prefix}${file}`)).join(' ');
  return `${open}(
  check_dataset() (
    main=$(cd "$(git rev-parse --git-common-dir)/.." && pwd)
    for top in "$PWD" "$main"; do
      up=\${1%/}
      while :; do
        command="$top/$up/node_modules/.bin/datasheet"
        if [ -x "$command" ]; then break 2; fi
        if [ "$up" = . ]; then break; fi
        up=\${up%/*}
      done
    done
    [ -x "$command" ] || command=$(command -v datasheet) || {
      ${NO_COMMAND.join('\n      ')}
      exit 2
    }
    cd "$1" && "$command" check --staged </dev/null
  )
  if [ -n "$(git --literal-pathspecs ls-files -- ${inputs})" ]; then
    check_dataset ${shellWord(`./${prefix}`)}
    exit $?
  fi
  git --no-literal-pathspecs -c core.quotePath=false ls-files -- ${DATASET_PATHSPECS.map(shellWord).join(' ')} |
    sed 's|^|./|; s|[^/]*$||' | sort -u | while IFS= read -r folder; do
    check_dataset "$folder" && continue
    printf 'datasheet: %s has no dataset, so %s was checked. If yours has moved, run "datasheet hook install" there.\\n' \\
      ${shellWord(`./${prefix}`)} "$folder" >&2
    exit 1
  done
) || exit $?
${close}`;
}

/**
 * Returns the shell lines for a hook manager's config. They look for the command where `hookBlock` does. The config is
 * committed with the dataset, so they need not ask whether the branch has one.
 */
export function managerScript(prefix: string): string {
  const folders = prefix.split('/').map((_, depth, parts) => [...parts.slice(0, depth), 'node_modules/.bin'].join('/'));
  const bins = ['$PWD', '$(git rev-parse --git-common-dir)/..'].flatMap((top) =>
    folders.toReversed().map((folder) => `${top}/${folder.replace(/["$`\\]/g, '\\$&')}`),
  );
  return `PATH="${bins.join(':')}:$PATH"
if ! command -v datasheet >/dev/null; then
  ${NO_COMMAND.join('\n  ')}
  exit 2
fi
datasheet check --staged${prefix && ` -C ${shellWord(`./${prefix}`)}`}
`;
}

/** The name of one dataset's check in a hook manager's config. */
export function checkName(prefix: string): string {
  return prefix ? `datasheet ${prefix}` : 'datasheet';
}

/** Returns a text without the block between two of `blockMarkers`. */
export function withoutBlock(text: string, [open = '', close = '']: string[]): string {
  const [start, end] = [text.indexOf(open), text.indexOf(close)];
  return start === -1 || end < start ? text : text.slice(0, start) + text.slice(end + close.length);
}
