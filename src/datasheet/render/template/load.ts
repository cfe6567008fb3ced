import { createRequire } from 'node:module';
import { join, posix } from 'node:path';
import { STORED_FILES } from '../../../dataset/config/stored-files.ts';
import { readText, type Source } from '../../../dataset/git/source.ts';
import { workTree } from '../../../dataset/git/work-tree.ts';
import { ALL_PROMISES } from '../../../dataset/promises/table.ts';
import { packageRoot } from '../../../dataset/storage/package-root.ts';
import type { Precompiled, Template } from './compile.ts';

/**
 * A short text from a YAML file, such as a claim or an erratum. When a template prints it, it is rendered as a template
 * too.
 */
export class Prose {
  readonly template: Template;

  constructor(text: string, { file, line = 1 }: { file: string; line?: number }, isLive: boolean) {
    // The leading blank lines make the line numbers in error messages match the YAML file.
    this.template = { file, text: '\n'.repeat(line - 1) + text.replace(/\s+/g, ' '), isLive };
  }
}

export interface Templates {
  datasheet: Template;
  attribution: Template;
  answers?: Template;
  partials: Map<string, Template>;
  /** The names of the built-in partials. */
  blocks: string[];
  /** The built-in templates alone, without the user's overrides or answers. */
  builtIn?: Templates;
}

export const ANSWERS_FILE = STORED_FILES.answers;

/**
 * Loads the built-in templates and answers.md. A user's `templates/NAME.hbs` replaces the built-in template of that
 * name.
 */
export async function loadTemplates(source: Source): Promise<Templates> {
  const builtIn = await readBuiltIns();
  const precompiled: Record<string, Precompiled> = createRequire(import.meta.url)(
    join(packageRoot(), 'dist/templates.cjs'),
  );
  for (const [name, template] of builtIn) template.precompiled = precompiled[name];
  const userTemplates = await readFolders(source, 'templates', ['templates', 'templates/partials']);
  const answers = await readText(source, ANSWERS_FILE);

  const assemble = (all: Iterable<readonly [string, Template]>): Templates => {
    const { datasheet, attribution, ...partials } = Object.fromEntries(all) as Record<
      'datasheet' | 'attribution',
      Template
    >;
    return {
      datasheet,
      attribution,
      partials: new Map(Object.entries(partials)),
      blocks: [...builtIn.keys()].filter((name) => name in partials),
    };
  };
  return {
    ...assemble([...builtIn, ...Array.from(userTemplates, ([name, own]) => [name, { ...own, isLive: true }] as const)]),
    answers: answers === undefined ? undefined : { file: ANSWERS_FILE, text: answers, isLive: true },
    builtIn: assemble(builtIn),
  };
}

/** Reads the built-in templates. A promise's block that datasheet.hbs does not place goes under Maintenance. */
export async function readBuiltIns(): Promise<Map<string, Template>> {
  const templates = await readFolders(workTree(packageRoot()), 'templates/default', ['templates/default']);
  const page = templates.get('datasheet') as Template;
  const unplaced = ALL_PROMISES.map(({ name }) => `{{> ${name}}}\n`).filter((block) => !page.text.includes(block));
  page.text = page.text.replace('{{!-- other promises --}}\n', unplaced.join(''));
  return templates;
}

async function readFolders(source: Source, top: string, folders: string[]): Promise<Map<string, Template>> {
  const files = (await source.list(top))
    .map(({ path }) => path)
    .filter((path) => path.endsWith('.hbs') && folders.includes(posix.dirname(path)));
  const read = async (file: string): Promise<[string, Template]> => [
    posix.basename(file, '.hbs'),
    { file, text: (await readText(source, file)) ?? '' },
  ];
  return new Map(await Promise.all(files.map(read)));
}
