import type { Layout } from '../../corpus/layout.ts';
import type { Position } from '../../text/position.ts';
import { isText, type PartReader } from './part-reader.ts';
import { CANONICAL, NULL } from './protocol.ts';
import type { WasmScanner } from './wasm-scanner.ts';

/**
 * Makes a second test of the pattern `doctest`, for the lines of one shape in which WebAssembly has seen `>>>`. It looks
 * for the spec's lines in the sources without parsing those. `specReader` reads the role `spec`.
 */
export function doctestFilter(
  wasm: WasmScanner,
  { keys, bindings }: Layout,
  specReader: PartReader,
): (position: Position) => boolean {
  const sources = bindings
    .filter(({ role }) => role === 'source' || role === 'sourceAfter')
    .map(({ from: [name = '', ...more], match, readsTable }) =>
      more.length > 0 || match || readsTable ? -1 : keys.indexOf(name),
    );
  // A source that is not one whole field may have text that the line has not.
  if (sources.includes(-1)) return () => true;
  return (position) => {
    const { spec = '' } = specReader.read(position).role;
    if (spec.includes('>>>')) return true;
    const lines = spec.split('\n').flatMap((line) => JSON.stringify(line.trim()).slice(1, -1) || []);
    return sources.some((index) => {
      const { type } = wasm.field(index);
      if (!isText(type)) return type !== NULL;
      const end = wasm.appendCanonicalText(CANONICAL, index);
      return end === 0 || lines.some((line) => wasm.bytes(CANONICAL, end).includes(line));
    });
  };
}
