import { UnsupportedDataError } from './unsupported-data.ts';

/** The largest window that the decoder accepts, which is also what the `zstd` command accepts by default. */
const MAX_WINDOW_BYTES = 2 ** 27;
/** `MAX_WINDOW_BYTES` as a frame's window descriptor: an exponent over 10, in the top five bits. */
const MAX_WINDOW_DESCRIPTOR = (27 - 10) << 3;
const FRAME_MAGIC = 0xfd2fb528;
/** A skippable frame starts with this number, whatever its last four bits are. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const RLE_BLOCK = 1;

export function windowTooLarge(): UnsupportedDataError {
  return new UnsupportedDataError(
    'This file was compressed with a window of over 128 MiB, as by `zstd --long=31`, and holds more than 128 MiB, which the tool cannot read. Compress it again: `zstd -dc --long=31 FILE | zstd --long=27 -o NEW.zst`.',
  );
}

interface FramePart {
  bytes: Uint8Array;
  /** Set on a frame's header: the most bytes that the frame may decompress to. */
  maxOutput?: number;
}

/**
 * Passes a zstd stream on, with each frame's window lowered to what the decoder accepts. `zstd --long=31` declares a
 * window of 2 GiB for piped input of any size. A frame never refers back past its own start, so a lowered window gives
 * the same bytes for as long as the output fits in it. The layout is that of RFC 8878, section 3.1.
 */
export async function* withLoweredWindows(chunks: AsyncIterable<Uint8Array>): AsyncIterable<FramePart> {
  const walk = walkFrames();
  let step = walk.next().value;
  let header = Buffer.alloc(0);
  let toPass = 0;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; ) {
      const bytes = chunk.subarray(at, at + (toPass || step.read - header.length));
      at += bytes.length;
      if (toPass > 0) {
        toPass -= bytes.length;
        yield { bytes };
        continue;
      }
      header = Buffer.concat([header, bytes]);
      if (header.length < step.read) continue;
      step = walk.next(header).value;
      yield { bytes: header, maxOutput: step.maxOutput };
      header = Buffer.alloc(0);
      toPass = step.skip ?? 0;
    }
  }
  if (header.length > 0) yield { bytes: header };
}

/** A request from `walkFrames`: pass over `skip` bytes, then send it the next `read` bytes, which it may change. */
interface Step {
  skip?: number;
  read: number;
  maxOutput?: number;
}

function* walkFrames(): Generator<Step, never, Buffer> {
  for (let skip = 0; ; ) {
    const magic = (yield { skip, read: 4 }).readUInt32LE();
    if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) skip = (yield { read: 4 }).readUInt32LE();
    else if (magic === FRAME_MAGIC) skip = yield* walkFrame();
    else throw new Error('a frame does not start as zstd does');
  }
}

/** Walks one frame, from after its magic number. Returns how many of its bytes are left after the last block header. */
function* walkFrame(): Generator<Step, number, Buffer> {
  const flags = (yield { read: 1 }).readUInt8();
  const isSingleSegment = (flags & 0x20) !== 0;
  const sizeBytes = [Number(isSingleSegment), 2, 4, 8][flags >> 6] ?? 0;
  const dictionaryBytes = [0, 1, 2, 4][flags & 3] ?? 0;
  const windowBytes = isSingleSegment ? 0 : 1;
  const header = yield { read: windowBytes + dictionaryBytes + sizeBytes };

  if (header.subarray(windowBytes, windowBytes + dictionaryBytes).some(Boolean))
    throw new UnsupportedDataError(
      'This file was compressed with a zstd dictionary, which the tool does not have. Compress it again without `-D`.',
    );
  // A single segment has no window descriptor: its window is its content's size.
  const contentSize = header.subarray(header.length - sizeBytes).reduceRight((size, byte) => size * 256 + byte, 0);
  const mayNotFit = isSingleSegment || header.readUInt8() > MAX_WINDOW_DESCRIPTOR;
  if (mayNotFit && contentSize > MAX_WINDOW_BYTES) throw windowTooLarge();
  if (mayNotFit && !isSingleSegment) header.writeUInt8(MAX_WINDOW_DESCRIPTOR);

  for (let step: Step = { read: 3, maxOutput: mayNotFit ? MAX_WINDOW_BYTES : Number.POSITIVE_INFINITY }; ; ) {
    const block = (yield step).readUIntLE(0, 3);
    const skip = ((block >> 1) & 3) === RLE_BLOCK ? 1 : block >> 3;
    const checksumBytes = flags & 4;
    if (block & 1) return skip + checksumBytes;
    step = { skip, read: 3 };
  }
}
