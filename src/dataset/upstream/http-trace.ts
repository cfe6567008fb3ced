/**
 * Makes git add its HTTP headers to standard error. Its messages alone say neither which request failed, nor how long
 * the server asks it to wait.
 */
export const HTTP_TRACE_ENV = { GIT_TRACE_CURL: '1', GIT_TRACE_CURL_NO_DATA: '1', GIT_TRACE_REDACT: '1' };

/** What one `git fetch` printed. Over ssh there is only `messages`. */
export interface FetchOutput {
  /** git's standard error, without the trace. */
  messages: string;
  /** Whether the server answered the first request, for the refs, so that git went on to the next. */
  hasListedRefs: boolean;
  /** The status of the last HTTP response. */
  status?: number;
  /** The headers of the last HTTP response, by their lower-case names. */
  headers: Map<string, string>;
}

const TRACE_LINE = /\d\d:\d\d:\d\d\.\d{6} .*\r?\n/g;

export function parseFetchOutput(stderr: string): FetchOutput {
  const output: FetchOutput = {
    messages: stderr.replace(TRACE_LINE, ''),
    hasListedRefs: /=> Send header: POST |^fatal: expected flush after ref listing/m.test(stderr),
    headers: new Map(),
  };
  for (const [, line = ''] of stderr.matchAll(/<= Recv header: (.*)/g)) {
    const status = /^HTTP\/\S+ (\d+)/.exec(line)?.[1];
    if (status) Object.assign(output, { status: Number(status), headers: new Map() });
    const [, name, value = ''] = /^([\w-]+):(.*)/.exec(line) ?? [];
    if (name) output.headers.set(name.toLowerCase(), value.trim());
  }
  return output;
}
