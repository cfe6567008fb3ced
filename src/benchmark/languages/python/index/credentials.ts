import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { basicAuthorization, urlAuthorization } from '../../download/connection.ts';
import { type Env, expandHome, homeFolder, readOptionalFile } from '../../download/setting.ts';

interface Login {
  login?: string;
  password?: string;
}

/** The `Authorization` header for an index: from its URL, else uv's variables for its name, else the netrc file. */
export function indexAuthorization(url: URL, name: string | undefined, env: Env): string | undefined {
  if (url.password) return urlAuthorization(url);
  const prefix = `UV_INDEX_${name?.toUpperCase().replace(/[^A-Z0-9]/g, '_')}`;
  const named = name && basicAuthorization(env[`${prefix}_USERNAME`], env[`${prefix}_PASSWORD`]);
  if (named) return named;
  const stored = netrcLogin(url.hostname, env);
  const isOtherUser = url.username && percentDecoded(url.username) !== stored.login;
  return isOtherUser ? urlAuthorization(url) : basicAuthorization(stored.login, stored.password);
}

function netrcLogin(host: string, env: Env): Login {
  const text = readOptionalFile(env.NETRC ? expandHome(env.NETRC, env) : join(homeFolder(env), '.netrc')) ?? '';
  // A macro runs to the next empty line.
  const entries = text.replace(/^[ \t]*(#.*|macdef\s.*(\r?\n.+)*)/gm, '');
  const tokens = [...entries.matchAll(/"((?:\\.|[^"\\])*)"|\S+/g)].map(
    ([word, quoted]) => quoted?.replace(/\\(.)/g, '$1') ?? word,
  );
  const machines = new Map<string | undefined, Login>();
  let entry: Login = {};
  while (tokens.length > 0) {
    const keyword = tokens.shift();
    if (keyword === 'machine' || keyword === 'default') {
      entry = {};
      machines.set(keyword === 'machine' ? tokens.shift()?.toLowerCase() : undefined, entry);
    } else if (keyword === 'login' || keyword === 'user') entry.login = tokens.shift();
    else if (keyword === 'password') entry.password = tokens.shift();
    else if (keyword === 'account') tokens.shift();
  }
  return machines.get(host) ?? machines.get(undefined) ?? {};
}
