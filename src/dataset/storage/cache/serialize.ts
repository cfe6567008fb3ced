import { DefaultDeserializer, DefaultSerializer } from 'node:v8';
import { crc32 } from 'node:zlib';
import { requireHeapRoom } from './heap.ts';

const ARRAY_TYPES = [Uint8Array, Uint32Array, Int32Array] as const;
/** Roughly how many times larger a value is on the heap than when it is serialised. */
const HEAP_GROWTH = 3;
/** A serialised value of less than this is read without a look at the heap. */
const SMALL_BYTES = 1 << 18;

/** A value in V8's serialisation format (`head`), with its typed arrays kept apart so that they need not be copied. */
export interface Serialized {
  head: Uint8Array;
  arrays: Uint8Array[];
}

/** Serialises plain data. The result's `arrays` are views of the value's own typed arrays, not copies. */
export function flatten(value: unknown): Serialized {
  const arrays: Uint8Array[] = [];
  const serializer = new (class extends DefaultSerializer {
    _writeHostObject(array: ArrayBufferView): void {
      this.writeUint32(ARRAY_TYPES.findIndex((type) => array instanceof type));
      arrays.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    }
  })();
  serializer.writeHeader();
  serializer.writeValue(value);
  return { head: serializer.releaseBuffer(), arrays };
}

export function unflatten({ head, arrays }: Serialized): unknown {
  if (head.length >= SMALL_BYTES) requireHeapRoom('A figure', HEAP_GROWTH * head.length);
  let next = 0;
  const deserializer = new (class extends DefaultDeserializer {
    _readHostObject(): ArrayBufferView {
      const Type = ARRAY_TYPES[this.readUint32()] as (typeof ARRAY_TYPES)[number];
      const { buffer, byteOffset, length } = arrays[next++] as Uint8Array<ArrayBuffer>;
      return new Type(buffer, byteOffset, length / Type.BYTES_PER_ELEMENT);
    }
  })(head);
  deserializer.readHeader();
  return deserializer.readValue();
}

/**
 * Encodes a value as chunks to write in order: a checksum, the number of parts, the size of each part, and then the
 * parts, each padded to a multiple of four bytes.
 */
export function encodeValue(value: unknown): Uint8Array[] {
  const { head, arrays } = flatten(value);
  const parts = [head, ...arrays];
  const sizes = Uint32Array.from([parts.length, ...parts.map(({ length }) => length)]);
  const body = [new Uint8Array(sizes.buffer), ...parts.flatMap((part) => [part, new Uint8Array(-part.length & 3)])];
  const written = body.filter(({ length }) => length > 0);
  return [new Uint8Array(Uint32Array.of(written.reduce((sum, part) => crc32(part, sum), 0)).buffer), ...written];
}

/**
 * Decodes what `encodeValue` wrote, and throws if the checksum is wrong. Typed arrays in the result are views of
 * `bytes`.
 */
export function decodeValue(bytes: Uint8Array): unknown {
  const [checksum, count = 0] = new Uint32Array(bytes.buffer, bytes.byteOffset, 2);
  if (checksum !== crc32(bytes.subarray(4))) throw new Error('a count is damaged');
  let at = 8 + 4 * count;
  const [head = bytes, ...arrays] = Array.from(new Uint32Array(bytes.buffer, bytes.byteOffset + 8, count), (size) => {
    const start = at;
    at += size + (-size & 3);
    return bytes.subarray(start, start + size);
  });
  return unflatten({ head, arrays });
}
