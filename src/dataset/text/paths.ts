/** Whether a name would leave the folder that it is joined to. */
export function escapesFolder(name: string): boolean {
  return /^[a-z]:[\\/]|\0/i.test(name) || name.split(/[\\/]/).some((part) => /^\.{0,2}$/.test(part));
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}
