import { ZSTDDecoder } from 'zstddec/stream';

const SLICE_BYTES = 1 << 14;
/** More than a slice could hold of frames that are really empty. */
const MAX_EMPTY_STEPS = 10_000;

export async function zstdDecoder(): Promise<ZSTDDecoder> {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return decoder;
}

/** On damaged input the library yields empty chunks without end, so they are counted. */
export function* decodeSteps(decoder: ZSTDDecoder, slices: Iterator<Uint8Array>): Generator<Uint8Array> {
  let emptySteps = 0;
  const next = (): IteratorResult<Uint8Array> => {
    emptySteps = 0;
    return slices.next();
  };
  for (const output of decoder.decodeStreaming({ [Symbol.iterator]: () => ({ next }) })) {
    if (output.length === 0 && ++emptySteps > MAX_EMPTY_STEPS) throw new Error('the data is corrupt');
    yield output;
  }
}

/** The library pulls its input without waiting, but at most one slice for each step: so one is kept ready. */
export async function* unzstd(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let ready: Uint8Array | undefined;
  const next = (): IteratorResult<Uint8Array> => {
    const value = ready;
    ready = undefined;
    return value ? { value } : { done: true, value };
  };
  const steps = decodeSteps(await zstdDecoder(), { next });
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      ready = chunk.subarray(start, start + SLICE_BYTES);
      while (ready) yield steps.next().value;
    }
  }
  yield* steps;
}

/** The library has one encoder, so only one stream may run at a time. */
export async function* zstd(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const encoder = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
  encoder.reset();
  // Copied, since each is a view of memory that the next call reuses.
  for await (const chunk of chunks) yield Buffer.from(encoder.compressChunk(chunk));
  yield Buffer.from(encoder.compressEnd());
}
