import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, statSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';

export interface OfferedWheel {
  filename: string;
  requiresPython?: string;
  isYanked: boolean;
  /** Downloads or builds the wheel, and returns its path. */
  fetch(): Promise<string>;
}

/**
 * Serves a package index on loopback for as long as a job runs, and gives the job its URL. If listing or fetching
 * throws, the client gets an error that it does not retry, and this function throws once the job has ended.
 */
export async function withWheelServer<Result>(
  wheelsOf: (name: string) => Promise<OfferedWheel[]>,
  job: (url: string) => Promise<Result>,
): Promise<Result> {
  // Other users of this machine can reach the port, but cannot guess the path.
  const secret = randomUUID();
  const errors: unknown[] = [];

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, key, name = '', filename] = (request.url ?? '').split('/').map(decodeURIComponent);
    const wheels = key === secret ? await wheelsOf(name) : [];
    const wheel = wheels.find((each) => each.filename === filename);
    if (wheel) return sendFile(await wheel.fetch(), request, response);
    if (filename || wheels.length === 0) response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': 'application/vnd.pypi.simple.v1+json' }).end(page(name, wheels));
  }

  const server = createServer((request, response) =>
    answer(request, response).catch((error) => {
      if (request.url?.startsWith(`/${secret}/`)) errors.push(error);
      response.writeHead(400).end();
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await job(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/`).finally(() => {
      // If the server failed, the job failed because of that, so the server's error replaces the job's.
      if (errors.length > 0) throw errors[0];
    });
  } finally {
    server.close().closeAllConnections();
  }
}

/** Formats a project's page in the JSON form of the simple API (PEP 691). */
function page(name: string, wheels: OfferedWheel[]): string {
  const files = wheels.map(({ filename, requiresPython, isYanked }) => ({
    filename,
    url: encodeURIComponent(filename),
    hashes: {},
    'requires-python': requiresPython,
    yanked: isYanked,
  }));
  return JSON.stringify({ meta: { 'api-version': '1.0' }, name, files });
}

/** Sends a file, or the range of it that was asked for. uv reads a wheel's metadata from its last bytes. */
async function sendFile(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { size } = statSync(path);
  const range = /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? '');
  const [start, end] = range ? [Number(range[1]), Math.min(Number(range[2]), size - 1)] : [0, size - 1];
  if (start > end) return void response.writeHead(range ? 416 : 200).end();
  response.writeHead(range ? 206 : 200, {
    'accept-ranges': 'bytes',
    'content-length': end - start + 1,
    ...(range && { 'content-range': `bytes ${start}-${end}/${size}` }),
  });
  if (request.method === 'HEAD') response.end();
  // The client hangs up once it has read what it needs.
  else await pipeline(createReadStream(path, { start, end }), response).catch(() => {});
}
