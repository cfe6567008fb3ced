import { createHash, hash } from 'node:crypto';

const CR = Buffer.from('\r');

export function sha256(content: Uint8Array | string): string {
  return hash('sha256', content);
}

export async function streamDigest(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<string> {
  const digest = createHash('sha256');
  for await (const chunk of chunks) digest.update(chunk);
  return digest.digest('hex');
}

export interface Digest {
  update(chunk: Uint8Array): unknown;
  copy(): Digest;
  digest(encoding: 'hex'): string;
}

/** Starts a sha256 hash. For text, the hash reads CRLF as LF. */
export function newDigest(isText: boolean): Digest {
  return isText ? new TextDigest() : createHash('sha256');
}

/** A streaming sha256 that reads CRLF as LF, so that a checkout on Windows has the same digest. */
export class TextDigest {
  #hash = createHash('sha256');
  #endedInCr = false;

  update(chunk: Uint8Array): this {
    const bytes = this.#endedInCr
      ? Buffer.concat([CR, chunk])
      : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    this.#endedInCr = bytes.at(-1) === 13;
    let start = 0;
    for (let at = bytes.indexOf(13); at !== -1; at = bytes.indexOf(13, at + 1)) {
      if (bytes[at + 1] !== 10) continue;
      this.#hash.update(bytes.subarray(start, at));
      start = at + 1;
    }
    this.#hash.update(bytes.subarray(start, this.#endedInCr ? -1 : undefined));
    return this;
  }

  copy(): TextDigest {
    const copy = new TextDigest();
    copy.#hash = this.#hash.copy();
    copy.#endedInCr = this.#endedInCr;
    return copy;
  }

  digest(encoding: 'hex'): string {
    if (this.#endedInCr) this.#hash.update(CR);
    return this.#hash.digest(encoding);
  }
}
