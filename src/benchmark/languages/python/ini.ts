type Section = Record<string, string>;

/**
 * Reads an INI file as Python's configparser does, into section → key → value.
 * Unlike configparser, it skips a line it cannot read, merges repeated sections, keeps the last of
 * repeated keys, and gives no special meaning to `[DEFAULT]` or `%`.
 */
export function parseIni(text: string): Record<string, Record<string, string>> {
  // These objects have no prototype, so `__proto__` is a name like any other.
  const sections: Record<string, Section> = Object.create(null);
  let section: Section | undefined;
  let key: string | undefined;
  let keyIndent = 0;
  let lineBreaks = '';
  for (const rawLine of text.replace(/^\uFEFF/, '').split(/\r\n?|\n/)) {
    const line = rawLine.trim();
    if (/^[#;]/.test(line)) continue;
    lineBreaks += '\n';
    if (line === '') continue;
    const indent = rawLine.search(/\S/);
    if (section && key && indent > keyIndent) {
      section[key] += lineBreaks + line;
    } else {
      const header = /^\[(.+)\]/.exec(line)?.[1];
      const separator = line.search(/[=:]/);
      key = undefined;
      keyIndent = indent;
      if (header) {
        section = sections[header] ?? (Object.create(null) as Section);
        sections[header] = section;
      } else if (section && separator > 0) {
        key = line.slice(0, separator).trim().toLowerCase();
        section[key] = line.slice(separator + 1).trim();
      }
    }
    lineBreaks = '';
  }
  return sections;
}
