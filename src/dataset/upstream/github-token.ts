const GITHUB = 'https://github.com/';
const HEADER_VARIABLE = 'DATASHEET_GITHUB_HEADER';

export const HOW_TO_AUTHENTICATE =
  'set GH_TOKEN or GITHUB_TOKEN for github.com, or a git credential helper for another host';

/** What makes one git command send the user's token. */
export interface TokenSettings {
  args: string[];
  env: Record<string, string>;
  /** Takes the token out of git's output, in case a server repeats it. */
  redact(text: string): string;
}

export function isGithubUrl(url: string): boolean {
  return /^https:\/\/github\.com(:443)?\/[\w./-]+$/i.test(url);
}

/**
 * Returns the settings that send the user's token, or undefined if there is none or the URL is not on github.com. The
 * token goes in a header, since git asks a credential helper only after a 401, and a throttled fetch may get none.
 */
export function tokenSettings(url: string, token: string | undefined): TokenSettings | undefined {
  if (!token || !isGithubUrl(url)) return undefined;
  const encoded = Buffer.from(`x-access-token:${token}`).toString('base64');
  return {
    args: [
      // git matches this key against the URL after `insteadOf`, so a host that stands in for GitHub gets no header.
      `--config-env=http.${GITHUB}.extraHeader=${HEADER_VARIABLE}`,
      // After a redirect, git would send the header to the new host. The key with the whole URL outranks the user's.
      ...[GITHUB, url].flatMap((scope) => ['-c', `http.${scope}.followRedirects=false`]),
      // If the token is refused, git would otherwise tell the user's credential helper to erase its own password.
      ...['-c', `credential.${GITHUB}.helper=`],
    ],
    env: { [HEADER_VARIABLE]: `Authorization: Basic ${encoded}` },
    redact: (text) => text.replaceAll(encoded, '[token]').replaceAll(token, '[token]'),
  };
}
