// Finds the staged files that give away something held out, in whatever form they quote it.

import { posix, resolve } from 'node:path';
import type { Config } from '../../dataset/config/config.ts';
import { namePattern } from '../../dataset/config/removed.ts';
import { decompressed } from '../../dataset/corpus/compression.ts';
import { normalizedPattern } from '../../dataset/corpus/glob.ts';
import { readLines } from '../../dataset/corpus/lines.ts';
import { eachPiece, openCorpusFile, storageOf } from '../../dataset/corpus/open.ts';
import type { Checkout } from '../../dataset/git/checkout.ts';
import { git } from '../../dataset/git/git.ts';
import type { Source } from '../../dataset/git/source.ts';
import { workTree } from '../../dataset/git/work-tree.ts';
import { projectAt } from '../../dataset/records/project.ts';
import { isFields } from '../../dataset/records/record.ts';
import { Decisions, decisionFinder } from '../../dataset/storage/formats/decisions.ts';
import { readLock } from '../../dataset/storage/formats/lock.ts';
import { readSalt, withSecretSalt } from '../../dataset/storage/formats/salt.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { isWithin } from '../../dataset/text/paths.ts';
import { ignoreContentError, isContentError } from '../history/history.ts';
import { changeKey, commitKey, keyReader } from '../history/record-keys.ts';

/** What a file gives away. `text` is private, and only tells two mentions apart. */
interface Mention {
  text: string;
  problem: string;
  line?: number;
}

type Recognise = (text: string) => Mention[];

interface Search {
  checkout: Checkout;
  index: Source;
  config: Config;
  /** The files of the corpus and the sets, which are compared with the held-out file record by record. */
  tables: string[];
  /** If given, what a file already gave away there is not reported again. */
  before?: Source;
}

/** A word that may be a fingerprint or a commit. A shorter one would match by chance. */
const KEY_PATTERNS = [/[\w-]{12,}/g, /[\da-f]{12,}/gi];

/** Reports the first mention in each file that the staged commit adds or changes. Licence texts are exempt. */
export async function findHeldOutMentions({
  checkout: { top, prefix },
  index,
  config,
  tables,
  before,
}: Search): Promise<{ path: string; file: string; line?: number; message: string }[]> {
  const staged = await git(['diff', '--cached', '--name-only', '--no-renames', '--diff-filter=d', '-z'], { cwd: top });
  const links = (await index.list(posix.relative(`/${prefix}`, '/'))).filter(({ isLink }) => isLink);
  const exempt = [config.licenses.directory, ...tables, ...links.map(({ path }) => path)];
  const paths = String(staged)
    .split('\0')
    .flatMap((path) => (path ? posix.relative(`/${prefix}`, `/${path}`) : []))
    .filter((path) => !exempt.some((other) => isWithin(path, other)));
  if (paths.length === 0) return [];

  const recognise = await recogniser(resolve(top, prefix), index, config);
  const found = [];
  for (const path of paths) {
    const old = new Set<string>();
    if (before) for await (const { text } of mentionsIn(before, path, recognise)) old.add(text);
    for await (const { text, problem, line } of mentionsIn(index, path, recognise)) {
      if (old.has(text)) continue;
      const file = recognise(path).reduce((shown, mention) => shown.replaceAll(mention.text, '…'), path);
      found.push({ path, file, line, message: `${problem}. Correct the file, or unstage it and have git ignore it.` });
      break;
    }
  }
  return found;
}

async function* mentionsIn(source: Source, path: string, recognise: Recognise): AsyncIterable<Mention> {
  const stored = await source.open(path);
  if (!stored) return;
  yield* recognise(path);
  const { compression } = storageOf(path);
  try {
    for await (const lines of readLines(compression ? decompressed(stored, compression, path) : stored, path))
      for (const { bytes, line } of lines)
        for (const each of recognise(decodeLeniently(bytes))) yield { ...each, line };
  } catch (error) {
    if (!isContentError(error)) throw error;
    yield {
      text: '',
      problem: 'This file is damaged or has too long a line, so it cannot be searched for held-out records',
    };
  }
}

/** Learns what is private from the held-out file. Without it, the salt and the decisions still know the mined records. */
async function recogniser(root: string, index: Source, config: Config): Promise<Recognise> {
  const disk = workTree(root);
  const { projects, keys, lines } = await readPrivateRecords(disk, config);
  const secret = await readSalt(root).catch(ignoreContentError);
  const decisions = secret ? (await Decisions.read(disk)).ofKind('held-out') : [];
  const wasNoted = decisionFinder(
    decisions.map((each) => withSecretSalt(each, secret)),
    'records',
  );
  const isKey = (word: string): boolean =>
    [changeKey(word), commitKey(word)].some((key) => keys.has(key) || wasNoted(key));
  const salt = secret?.toString('hex');
  const published = (await readLock(index))?.figures.byProject;
  // A name without an owner may be an ordinary word.
  const withOwner = [...projects].filter((name) => name.includes('/'));
  const names = namePattern(withOwner, Object.keys(isFields(published) ? published : {}));

  return (line) => {
    const words = [...new Set(KEY_PATTERNS.flatMap((pattern) => line.match(pattern) ?? []))];
    const kinds: [string, string[]][] = [
      ['names a held-out project', line.match(names) ?? []],
      ['has the fingerprint or the commit of a held-out record', words.filter(isKey)],
      ['has a line of the held-out file', [bareLine(line)].filter((text) => lines.has(text))],
      ["has the miner's salt", words.filter((word) => word === salt)],
    ];
    return kinds.flatMap(([what, texts]) =>
      texts.map((text) => ({ text, problem: `This ${what}, and git would publish it` })),
    );
  };
}

/** Reads as much of the held-out file as it can. The build reports any damage. */
async function readPrivateRecords(
  disk: Source,
  config: Config,
): Promise<Record<'projects' | 'keys' | 'lines', Set<string>>> {
  const known = { projects: new Set<string>(), keys: new Set<string>(), lines: new Set<string>() };
  const file = normalizedPattern(config.promises.heldOut || '');
  const readKeys = keyReader(config);
  try {
    for await (const { fields, bytes, line } of eachPiece(await openCorpusFile(disk, file, config))) {
      if (!fields) continue;
      const { project, url, keys, commits } = readKeys(fields, { file, line });
      for (const name of [project, url && projectAt(url)]) if (name) known.projects.add(name);
      for (const key of [...keys, ...commits]) known.keys.add(key);
      // A record may have nothing else by which to know it.
      const text = bareLine(decodeLeniently(bytes));
      if (/^\{.+\}$/.test(text)) known.lines.add(text);
    }
  } catch (error) {
    ignoreContentError(error);
  }
  return known;
}

/** Drops the spaces round a line, and the comma that follows an item of a JSON array. */
function bareLine(line: string): string {
  return line.trim().replace(/,$/, '');
}
