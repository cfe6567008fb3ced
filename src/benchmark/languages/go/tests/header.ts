// Reads what a Go file says before its code: its build constraint and its package.

/** The tags that the toolchain sets by itself, and `ignore`, which by custom nobody sets. */
const BUILT_IN_TAGS = new Set(
  `aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris unix wasip1 windows zos
  386 amd64 amd64p32 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm
  cgo gc gccgo tinygo race msan asan boringcrypto ignore`.split(/\s+/),
);
const HEADER = /^((?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*)package\s+([\p{L}\d_]+)/u;

export interface Header {
  /** The name of the package. Undefined if the file has none, and so does not compile. */
  name?: string;
  /** The lines of the build constraint. */
  constraint: string[];
}

export function readHeader(text: string): Header {
  const [, comments = '', name] = HEADER.exec(text.replaceAll('\r', '')) ?? [];
  return { name, constraint: comments.match(/^\/\/(go:build| ?\+build) .*/gm) ?? [] };
}

/** Lists the project's own tags that a file asks for, such as `integration`. */
export function customTags(text: string): string[] {
  const expression = readHeader(text).constraint.map((line) => line.replace(/^.*?build /, ''));
  const wanted = String(expression).replace(/!(\([^)]*\)|[\w.]+)/g, '');
  // A tag with a dot, such as `go1.21`, is the toolchain's.
  return [...new Set(wanted.match(/[\w.]+/g))].filter((tag) => !BUILT_IN_TAGS.has(tag) && !tag.includes('.')).sort();
}
