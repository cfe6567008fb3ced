import type { Edit } from '../../dataset/storage/write/edit.ts';

export const ATTRIBUTES_FILE = '.gitattributes';

/**
 * Writes a file that has one entry on each line, and tells git to keep both sides when two branches each add one. An
 * empty text deletes the file and that rule.
 */
export async function writeMergeable(edit: Edit, file: string, text: string): Promise<void> {
  const rule = `${file} merge=union`;
  const attributes = Buffer.from((await edit.read(ATTRIBUTES_FILE)) ?? []).toString('latin1');
  const withRule = attributes.includes(rule) ? attributes : `${attributes.replace(/[^\n]$/, '$&\n')}${rule}\n`;
  const newAttributes = text === '' ? attributes.replace(`${rule}\n`, '') : withRule;
  const writeOrRemove = (path: string, content: string | Buffer): void =>
    content.length > 0 ? edit.write(path, content) : edit.remove(path);

  writeOrRemove(file, text);
  if (newAttributes !== attributes) writeOrRemove(ATTRIBUTES_FILE, Buffer.from(newAttributes, 'latin1'));
}
