import { unescape as percentDecoded } from 'node:querystring';
import * as z from 'zod';
import { withoutCredentials } from '../../download/connection.ts';

/** A file as a project's page lists it. It need not be a wheel or a source distribution. */
export interface IndexFile {
  filename: string;
  url: string;
  sha256?: string;
  requiresPython?: string;
  isYanked: boolean;
  uploadTime?: string;
}

const optionalText = z.string().optional().catch(undefined);
const jsonPage = z.object({
  files: z.array(
    z.object({
      filename: z.string(),
      url: z.string(),
      hashes: z.object({ sha256: optionalText }).catch({}),
      'requires-python': optionalText,
      yanked: z.unknown().optional(),
      'upload-time': optionalText,
    }),
  ),
});
const jsonApiPage = z.object({
  releases: z.record(
    z.string(),
    z.array(z.object({ filename: optionalText, upload_time_iso_8601: optionalText, upload_time: optionalText })),
  ),
});

const TAG = /<(a|base)\s((?:"[^"]*"|'[^']*'|[^'"<>])*)>/gi;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Reads a project's page in the JSON (PEP 691) or the HTML (PEP 503) form of the simple API. */
export function listedFiles(text: string, pageUrl: URL): IndexFile[] {
  const files = text.trimStart().startsWith('{') ? jsonFiles(text) : htmlFiles(text, pageUrl);
  return files.flatMap((file) => {
    const url = URL.parse(file.url, pageUrl.href);
    // Only a local index may link to local files.
    if (!url || !['https:', 'http:', pageUrl.protocol].includes(url.protocol)) return [];
    const sha256 = (file.sha256 ?? /[#&]sha256=(\w+)/.exec(url.hash)?.[1])?.toLowerCase();
    const filename = file.filename || percentDecoded(url.pathname.slice(url.pathname.lastIndexOf('/') + 1));
    url.hash = '';
    return [
      {
        ...file,
        filename,
        url: withoutCredentials(url).href,
        sha256,
        requiresPython: file.requiresPython?.trim() || undefined,
      },
    ];
  });
}

/** Reads the upload time of each file, by its name, from a project's page of PyPI's JSON API. */
export function uploadTimes(text: string): Map<string | undefined, string | undefined> {
  const files = Object.values(jsonApiPage.parse(JSON.parse(text)).releases).flat();
  return new Map(files.map((file) => [file.filename, file.upload_time_iso_8601 ?? file.upload_time]));
}

function jsonFiles(text: string): IndexFile[] {
  return jsonPage.parse(JSON.parse(text)).files.map((file) => ({
    filename: file.filename,
    url: file.url,
    sha256: file.hashes.sha256,
    requiresPython: file['requires-python'],
    isYanked: Boolean(file.yanked),
    uploadTime: file['upload-time'],
  }));
}

function htmlFiles(text: string, pageUrl: URL): IndexFile[] {
  const tags = [...text.replace(/<!--.*?(-->|$)/gs, '').matchAll(TAG)].map(([, name = '', attributes = '']) => ({
    isLink: name.toLowerCase() === 'a',
    attributes: attributesOf(attributes),
  }));
  const base = URL.parse(tags.find(({ isLink }) => !isLink)?.attributes.get('href') ?? '', pageUrl.href) ?? pageUrl;
  return tags.flatMap(({ isLink, attributes }) => {
    const url = URL.parse(attributes.get('href') ?? '', base.href);
    if (!isLink || !url) return [];
    return {
      filename: '',
      url: url.href,
      requiresPython: attributes.get('data-requires-python'),
      isYanked: attributes.has('data-yanked'),
      uploadTime: attributes.get('data-upload-time'),
    };
  });
}

function attributesOf(text: string): Map<string, string> {
  return new Map(
    [...text.matchAll(ATTRIBUTE)].map(([, name = '', double, single, bare]) => [
      name.toLowerCase(),
      decodeEntities(double ?? single ?? bare ?? ''),
    ]),
  );
}

function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d+|x[\da-f]+)|(amp|lt|gt|quot|apos));/gi, (entity, number?: string, name = '') =>
    number ? String.fromCharCode(Number(`0${number}`)) : (ENTITIES[name.toLowerCase()] ?? entity),
  );
}
