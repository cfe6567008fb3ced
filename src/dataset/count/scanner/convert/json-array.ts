import { type Lines, NotConvertible } from '../block.ts';
import { Converter } from './converter.ts';
import { IS_UNUSUAL } from './protocol.ts';

/** Rewrites a JSON array as lines. */
export function arrayLines(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Lines> {
  const converter = new Converter();
  return converter.lines(chunks, (isLast) => {
    if (converter.run(converter.wasm.convertArray) === IS_UNUSUAL || (isLast && !converter.isArrayClosed))
      throw new NotConvertible();
  });
}
