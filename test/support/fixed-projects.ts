import { Folder } from './folder.ts';
import { installsNothing } from './installs-nothing.ts';
import { FLIPS, returning, testFile } from './python.ts';
import { MIT, Upstream } from './upstream.ts';

/** Makes a mirror in which each project has one fix of its own. */
export function fixedProjects(...names) {
  const upstream = new Upstream();
  for (const [index, name] of names.entries()) {
    const shared = { LICENSE: MIT, 'code.py': '' };
    const fixed = { ...shared, ...returning(1), 'tests/test_m.py': testFile({ f: FLIPS }) };
    upstream.project(name, { ...shared, ...returning(-index) }, fixed);
  }
  return upstream;
}

/** A folder to mine into, in which a command can install nothing. */
export function folderToMine(files = {}) {
  const folder = new Folder(files);
  folder.env = { PATH: process.env.PATH, HOME: process.env.HOME, ...installsNothing() };
  return folder;
}

/** The text of a file of records, without the one field that differs between runs. */
export const undated = (folder, file = 'oracles.jsonl') => folder.read(file).replace(/"validated_at":"[^"]+"/g, '');
