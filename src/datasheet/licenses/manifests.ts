// Reads what a package's manifest says of its licence. The parsers are loaded late, because few commits need them.

import { posix } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { isFields } from '../../dataset/records/record.ts';
import { decodeLeniently } from '../../dataset/text/decode.ts';
import { escapesFolder } from '../../dataset/text/paths.ts';
import type { Revision } from '../../dataset/upstream/repository.ts';

/** One licence, in the manifest's own words. */
export interface DeclaredLicense {
  name?: string;
  url?: string;
  comments?: string;
  /** The file, beside the manifest, that is said to have the licence. */
  file?: string;
}

export interface Manifest {
  path: string;
  /** Null if the manifest cannot be parsed, so that it may or may not declare a licence. */
  licenses: DeclaredLicense[] | null;
}

const READERS: Record<string, (text: string) => Promise<DeclaredLicense[]>> = {
  'pom.xml': async (text) =>
    childrenAt(await parsePom(text), 'licenses', 'license').map((license) => {
      const [name, url, comments] = ['name', 'url', 'comments'].map(
        (key) => childrenAt([license], key)[0]?.text.trim().replace(/\s+/g, ' ') || undefined,
      );
      return { name, url, comments };
    }),

  async 'package.json'(text) {
    const { license, licenses } = JSON.parse(text);
    return [license || licenses || []].flat().map((each) => {
      if (isFields(each)) return { name: asText(each.type), url: asText(each.url) };
      return { name: asText(each), file: /^SEE LICEN[CS]E IN (.+)/i.exec(String(each))?.[1] };
    });
  },

  async 'pyproject.toml'(text) {
    const { project, tool } = (await import('smol-toml')).parse(text);
    const tables = [project, isFields(tool) && tool.poetry].filter(isFields);
    const listsAt = (key: string): unknown[] => tables.flatMap((table) => table[key] || []);
    const licenses = listsAt('license').map((each) =>
      isFields(each) ? { name: asText(each.text), file: asText(each.file) } : { name: asText(each) },
    );
    if (licenses.length > 0) return licenses;
    const classifiers = listsAt('classifiers')
      .map(String)
      .filter((each) => each.startsWith('License ::'));
    return [
      ...classifiers.map((each) => ({ name: each.replace(/.*:: */, '') })),
      ...listsAt('license-files').map((file) => ({ file: asText(file) })),
    ];
  },
};

/** Returns the manifests in a folder that declare a licence, or that cannot be parsed. */
export async function readManifests(revision: Revision, folder: string): Promise<Manifest[]> {
  const manifests = Object.entries(READERS).map(async ([name, read]): Promise<Manifest> => {
    const path = posix.join(folder, name);
    const text = await readFile(revision, path);
    const licenses = text.trim() === '' ? [] : await read(text).catch(() => null);
    return { path, licenses };
  });
  return (await Promise.all(manifests)).filter(({ licenses }) => licenses?.length !== 0);
}

/** Returns the folders of the modules that the top pom.xml lists as parts of the project. */
export async function mavenModules(revision: Revision): Promise<string[]> {
  const text = await readFile(revision, 'pom.xml');
  return childrenAt(text.trim() === '' ? [] : await parsePom(text), 'modules', 'module')
    .map((module) => posix.join(module.text.trim(), '.').replace(/\/$/, ''))
    .filter((folder) => folder !== '.' && !escapesFolder(folder));
}

async function readFile(revision: Revision, path: string): Promise<string> {
  const entry = await revision.find(path);
  return entry?.kind === 'file' ? decodeLeniently(await revision.read(entry)) : '';
}

/** Returns the root element, as a list of one. Maven accepts HTML's entities, such as `&oslash;`. */
async function parsePom(text: string): Promise<XmlElement[]> {
  const { root } = (await import('@rgrove/parse-xml')).parseXml(text.trimStart(), { ignoreUndefinedEntities: true });
  return root ? [root] : [];
}

/** Returns the elements that a path of names leads to from any of `elements`. */
function childrenAt(elements: XmlElement[], ...[name, ...rest]: string[]): XmlElement[] {
  if (name === undefined) return elements;
  const children = elements.flatMap((element) => element.children);
  return childrenAt(
    children.filter((node): node is XmlElement => node.type === 'element' && 'name' in node && node.name === name),
    ...rest,
  );
}

function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
