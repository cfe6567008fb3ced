// Reads the public names from the built package, so that the layout of src/ does not matter.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { parse } from 'yaml';
// No output of the command lists the helpers or their options.
import { HELPERS } from '../../src/datasheet/render/template/helpers.ts';
import { BIN, Folder } from '../support/folder.ts';
import { releasedDataset } from './fixture.ts';

const PACKAGE = new Folder({}, process.cwd());

const datasheet = async (args, cwd) => (await execa('node', [BIN, ...args], { cwd })).stdout;
const captures = (text, pattern) => Array.from(text.matchAll(pattern), ([, first]) => first);
const labelled = (kind, names) => names.map((name) => `${kind} ${name}`);

/** Help has each flag and subcommand at an indent of two, under whatever heading. */
async function commandNames(path = [], inheritedFlags = []) {
  const help = await datasheet([...path, '--help']);
  const command = ['datasheet', ...path].join(' ');
  // A word that is no subcommand gives the help of another command.
  if (!new RegExp(`^Usage: ${command}\\b`, 'm').test(help)) return [];
  const flags = captures(help, /^ {2}(-[\w-]+(?:, -[\w-]+)*)/gm).flatMap((spellings) => spellings.split(', '));
  const words = captures(help, /^ {2}([a-z][\w-]*)/gm).filter((word) => word !== 'help');
  const below = await Promise.all(words.map((word) => commandNames([...path, word], flags)));
  const ownFlags = flags.filter((flag) => !inheritedFlags.includes(flag));
  return [`command ${command}`, ...labelled(`flag ${command}`, ownFlags), ...below.flat()];
}

/** Each key of the config, and each word that a key takes. `*` stands for a name that the user chooses. */
function configNames() {
  const schema = JSON.parse(PACKAGE.read('dist/datasheet.schema.json'));
  const roles = Object.keys(schema.properties.roles.properties);
  const walk = (node, path, refs) => {
    if (typeof node !== 'object') return [];
    if (node.$ref) {
      const target = schema.definitions[node.$ref.split('/').at(-1)];
      return refs.includes(node.$ref) ? [] : walk(target, path, [...refs, node.$ref]);
    }
    const words = (node.enum ?? [node.const]).filter((word) => typeof word === 'string');
    const below = (key) => (path ? `${path}.${path === 'roles' ? 'ROLE' : key}` : key);
    return [
      ...words.map((word) => `${path}: ${roles.includes(word) ? 'ROLE' : word}`),
      ...Object.entries(node.properties ?? {}).flatMap(([key, value]) => [
        below(key),
        ...walk(value, below(key), refs),
      ]),
      ...walk(node.additionalProperties, below('*'), refs),
      ...[node.anyOf, node.oneOf, node.allOf, node.items].flat().flatMap((each) => walk(each, path, refs)),
    ];
  };
  return [...labelled('config', walk(schema, '', [])), ...labelled('role', roles)];
}

/** Below these, the names are the user's, a repeat of the figures, or the inside of a text. */
const LEAVES = /^(custom|splits|sets|releases|claims|page\.errata\[\]\.text)$/;

function pathsIn(value, path = '') {
  if (value === null || typeof value !== 'object' || LEAVES.test(path)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    if (/^\d+$/.test(key)) return pathsIn(child, `${path}[]`);
    const name = path ? `${path}.${path === 'page.roles' ? 'ROLE' : key}` : key;
    return [name, ...pathsIn(child, name)];
  });
}

/** The figures, and what else a template can look up. A partial that calls itself prints the latter as JSON. */
async function templateNames() {
  const folder = releasedDataset().write({
    'templates/keys.hbs': '{ {{#each this}}{{#unless @first}}, {{/unless}}"{{@key}}": {{> keys}}{{/each}} }',
    'templates/datasheet.hbs': '{{> keys}}\n',
  });
  // The released dataset has no mined record, so the parts of that figure come from another.
  const { mined } = await new Folder({ 'oracles.jsonl': [{ validator: 'corpus-datasheet mine' }] }).json('figures');
  const figures = pathsIn({ ...JSON.parse(await datasheet(['figures', '--json', '--offline'], folder.root)), mined });
  await datasheet(['build', '--offline'], folder.root);
  const [printed] = /^\{ .* \}$/m.exec(folder.read('DATASHEET.md'));
  const others = pathsIn(JSON.parse(printed.replaceAll('\\', ''))).filter((name) => !figures.includes(name));
  const blocks = captures(PACKAGE.list('templates/default').join('\n'), /([^/\n]+)\.hbs$/gm);
  const helpers = Object.entries(HELPERS).flatMap(([name, { options = [] }]) => [
    name,
    ...options.map((option) => `${name} ${option}=`),
  ]);
  return [
    ...labelled('figure', figures),
    ...labelled('template', others),
    ...labelled('block', blocks),
    ...labelled('helper', helpers),
  ];
}

/** The members of each type, and the codes. The compiler spells out a union in the error for a wrong assignment. */
async function typeMembers(types) {
  const kinds = { Code: 'finding ', FailureCode: 'failure ' };
  const unions = types.map((type) => `\`${kinds[type] ?? `type ${type}.`}\${Members<library.${type}>}\``);
  const folder = new Folder({
    'members.ts': `import type * as library from ${JSON.stringify(PACKAGE.path('dist/types/index.js'))};
      type Named<Key> = Key extends string ? (string extends Key ? never : Key) : never;
      type Members<Type> = Named<Type extends string ? Type : Type extends unknown[] ? never : Type extends object ? keyof Type : never>;
      declare const members: ${unions.join(' | ')};
      const wrong: 0 = members;`,
  });
  const flags = ['--strict', '--noEmit', '--noErrorTruncation', '--skipLibCheck', '--pretty', 'false'];
  const options = { cwd: folder.root, preferLocal: true, localDir: PACKAGE.root, reject: false };
  const { all } = await execa('tsc', [...flags, '--module', 'nodenext', 'members.ts'], { ...options, all: true });
  const errors = captures(all, /error (TS\d+)/g);
  if (errors.join() !== 'TS2322') throw new Error(`The exported types could not be read:\n${all}`);
  return captures(all, /"([^"]+)"/g);
}

async function libraryNames() {
  const values = Object.keys(await import(pathToFileURL(join(PACKAGE.root, 'dist/index.js')).href));
  const declarations = PACKAGE.read('dist/types/index.d.ts');
  const types = [
    ...captures(declarations, /^export (?:type )?\{([^}]*)\}/gm).flatMap((list) => captures(list, /(\w+)\s*(?:,|$)/g)),
    ...captures(declarations, /^export (?:interface|type) (\w+)/gm),
  ].filter((name) => !values.includes(name));
  return [
    ...labelled('entry', Object.keys(JSON.parse(PACKAGE.read('package.json')).exports)),
    ...labelled('export', values),
    ...labelled('type', types),
    ...(await typeMembers(types)),
  ];
}

function integrationNames() {
  const hooks = parse(PACKAGE.read('.pre-commit-hooks.yaml')).map(({ id }) => id);
  const inputs = Object.keys(parse(PACKAGE.read('action.yml')).inputs);
  return [...labelled('pre-commit-hook', hooks), ...labelled('action-input', inputs)];
}

/** Each name after its kind, such as `flag datasheet check --staged`, in order. */
export async function publicNames() {
  const groups = await Promise.all([commandNames(), templateNames(), libraryNames()]);
  return [...new Set([...groups.flat(), ...configNames(), ...integrationNames()])].sort();
}
