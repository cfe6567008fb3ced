import { ZSTDDecoder } from 'zstddec/stream';
import { windowTooLarge, withLoweredWindows } from './zstd-frames.ts';

const SLICE_BYTES = 1 << 14;
/** More empty outputs than one slice of valid input could give, even if it held only empty frames. */
const MAX_EMPTY_STEPS = 10_000;

export async function zstdDecoder(): Promise<ZSTDDecoder> {
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return decoder;
}

/**
 * Yields the decoder's output step by step. On damaged input zstddec yields empty chunks for ever, so too many is an
 * error.
 */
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

/**
 * Decompresses a zstd stream. zstddec pulls its input synchronously, but at most one slice for each step, so a slice is
 * made ready before each step.
 */
export async function* unzstd(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let ready: Uint8Array | undefined;
  const next = (): IteratorResult<Uint8Array> => {
    const value = ready;
    ready = undefined;
    return value ? { value } : { done: true, value };
  };
  const steps = decodeSteps(await zstdDecoder(), { next });
  let outputLeft = Number.POSITIVE_INFINITY;
  const counted = (output: Uint8Array): Uint8Array => {
    outputLeft -= output.length;
    if (outputLeft < 0) throw windowTooLarge();
    return output;
  };
  try {
    for await (const { bytes, maxOutput } of withLoweredWindows(chunks)) {
      for (let start = 0; start < bytes.length; start += SLICE_BYTES) {
        ready = bytes.subarray(start, start + SLICE_BYTES);
        while (ready) yield counted(steps.next().value);
      }
      outputLeft = maxOutput ?? outputLeft;
    }
    for (let step = steps.next(); !step.done; step = steps.next()) yield counted(step.value);
  } finally {
    ready = undefined;
    freeDecoder(steps);
  }
}

/** zstddec frees its window only at the end of its input, so a stream that is left early is run to that end. */
function freeDecoder(steps: Generator<Uint8Array>): void {
  try {
    while (!steps.next().done);
  } catch {
    // The decoder reports that its input stopped in the middle of a frame, as it did.
  }
}

/** Compresses a stream with zstd. The library has one encoder, so only one stream may be compressed at a time. */
export async function* zstd(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const encoder = await (await import('@hpcc-js/wasm-zstd')).Zstd.load();
  encoder.reset();
  // Each output is copied, since it is a view of memory that the next call reuses.
  for await (const chunk of chunks) yield Buffer.from(encoder.compressChunk(chunk));
  yield Buffer.from(encoder.compressEnd());
}
