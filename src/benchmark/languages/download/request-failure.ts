import { STATUS_CODES } from 'node:http';
import { messageOf } from '../../../dataset/text/failure.ts';
import type { Remedies } from './connection.ts';

const CHECK_PROXY = 'Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY, and the credentials in the proxy URL.';
const CHECK_CERTIFICATES =
  'Set SSL_CERT_FILE to the certificate authority of the index, and SSL_CLIENT_CERT if it asks for a client certificate.';

/** Why one request failed. The message is the cause alone, for the caller to say which index and project it concerns. */
export class RequestFailure extends Error {
  readonly remedy: string;
  readonly isTransient: boolean;
  readonly status: number | undefined;
  readonly retryAfterSeconds: number;

  constructor(
    cause: string,
    remedy: string,
    more: { isTransient?: boolean; status?: number; retryAfterSeconds?: number } = {},
  ) {
    super(cause);
    this.remedy = remedy;
    this.isTransient = more.isTransient ?? false;
    this.status = more.status;
    this.retryAfterSeconds = more.retryAfterSeconds ?? 0;
  }
}

export function statusFailure(url: URL, status: number, retryAfter: unknown, remedies: Remedies): RequestFailure {
  const cause = `${url.host} answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  const isTransient = status >= 500 || status === 408 || status === 429;
  const remedy =
    status === 401 || status === 403
      ? remedies.authenticate
      : isTransient || status === 404
        ? remedies.tryAgain
        : remedies.checkUrl;
  return new RequestFailure(cause, remedy, { isTransient, status, retryAfterSeconds: Number(retryAfter) || 0 });
}

/** Explains an error from a connection, or from reading a local index. */
export function transferFailure(url: URL, error: unknown, remedies: Remedies): RequestFailure {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  const cause = messageOf(error).trim() || code;
  if (url.protocol === 'file:') {
    const status = code === 'ENOENT' ? 404 : undefined;
    return new RequestFailure(cause, 'Check the files in the folder of the index.', { status });
  }
  if (/^Invalid URL/.test(cause))
    return new RequestFailure(`${url.host} redirected to an address that is not HTTP`, remedies.checkUrl);
  const withHost = `the connection to ${url.host} failed (${cause})`;
  if (/CERT|_SSL_|_TLS_|UNABLE_TO_/.test(code)) return new RequestFailure(withHost, CHECK_CERTIFICATES);
  if (/^Proxy /.test(cause)) return new RequestFailure(withHost, CHECK_PROXY, { isTransient: /\(5\d\d\)/.test(cause) });
  return new RequestFailure(withHost, `Check the network and the proxy settings. ${remedies.tryAgain}`, {
    isTransient: true,
  });
}
