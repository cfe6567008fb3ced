/** Returns a function that adds `_2`, `_3` and so on to a name that is reserved, or that it has already given out. */
export function uniqueNamer(reserved: string[] = []): (name: string) => string {
  const taken = new Set(reserved);
  return (name) => {
    let unique = name;
    for (let number = 2; taken.has(unique); number++) unique = `${name}_${number}`;
    taken.add(unique);
    return unique;
  };
}
