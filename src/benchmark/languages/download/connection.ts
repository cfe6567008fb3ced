// How to reach a package index, as a language reads it from the user's settings.

import { unescape as percentDecoded } from 'node:querystring';
import type { Setting } from './setting.ts';

export interface IndexAddress {
  /** Has no credentials, and ends in a slash. */
  url: string;
  authorization?: string;
}

/** Sentences that tell the user which setting to check. */
export interface Remedies {
  tryAgain: string;
  authenticate: string;
  checkUrl: string;
}

export interface ConnectionSettings {
  insecureHosts: string[];
  /** The certificate authorities to trust in place of the built-in ones: files, folders or PEM text. */
  certificates: Setting[];
  clientCertificate?: Setting;
  /** The file of the client certificate's key, if it has one of its own. */
  clientKey?: Setting;
  /** A proxy in the installer's own settings, to which NO_PROXY does not apply. */
  ownProxy?: Setting;
  timeoutMs: number;
  remedies: Remedies;
}

export function urlAuthorization({ username, password }: URL): string | undefined {
  return basicAuthorization(percentDecoded(username), percentDecoded(password));
}

export function basicAuthorization(login = '', password = ''): string | undefined {
  return login || password ? `Basic ${Buffer.from(`${login}:${password}`).toString('base64')}` : undefined;
}

export function withoutCredentials(url: URL): URL {
  return Object.assign(new URL(url), { username: '', password: '' });
}
