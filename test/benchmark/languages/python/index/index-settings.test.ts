import { devNull } from 'node:os';
import { expect, test } from 'vitest';
import { indexSettings } from '../../../../../src/benchmark/languages/python/index/index-settings.ts';
import { Folder } from '../../../../support/folder.ts';
import { basic } from './index-server.ts';

const UV = '.config/uv/uv.toml';
const PIP = '.config/pip/pip.conf';
const at = (name) => `https://${name}.invalid/simple`;
const table = (name, more = '') => `[[index]]\nname = "${name}"\nurl = "${at(name)}"\n${more}\n`;
const pipIndex = (name, section = 'global') => `[${section}]\nindex-url = ${at(name)}\n`;

/** Reads the settings of a home folder that has these files, and the system's files under `system`. */
function settingsOf(env, files = {}) {
  const home = new Folder({ 'system/uv/uv.toml': '', ...files });
  const expanded = Object.entries(env).map(([name, value]) => [name, value.replace('~', home.root)]);
  const hasPipFile = Object.keys(files).some((name) => name.endsWith('.conf'));
  return indexSettings({
    HOME: home.root,
    XDG_CONFIG_DIRS: home.path('system'),
    PIP_CONFIG_FILE: hasPipFile ? undefined : devNull,
    ...Object.fromEntries(expanded),
  });
}

test.each([
  ['nothing', {}, {}, 'pypi'],
  [
    "uv's variables",
    {
      UV_DEFAULT_INDEX: at('d'),
      UV_INDEX_URL: at('x'),
      UV_INDEX: `n=${at('a')} ${at('b')}`,
      UV_EXTRA_INDEX_URL: `${at('c')} ${at('a')}/`,
    },
    {},
    'a b c d',
  ],
  [
    'variables and both files of uv',
    { UV_INDEX: at('a') },
    {
      [UV]: table('d', 'default = true') + table('b'),
      'system/uv/uv.toml': `index-url = "${at('x')}"\nextra-index-url = ["${at('c')}"]`,
    },
    'a b c d',
  ],
  ['explicit and flat indexes', {}, { [UV]: table('x', 'explicit = true') + table('y', 'format = "flat"') }, 'pypi'],
  ['an index by its name', { UV_DEFAULT_INDEX: 'a' }, { [UV]: table('a') }, 'a'],
  ["uv's pip table", {}, { [UV]: `index-url = "${at('x')}"\n[pip]\nindex-url = "${at('a')}"` }, 'a'],
  [
    "tables before uv's other options",
    {},
    {
      [UV]: `index-url = "${at('x')}"\nextra-index-url = ["${at('c')}"]\n[pip]\nextra-index-url = ["${at('b')}"]`,
      'system/uv/uv.toml': table('a') + table('d', 'default = true'),
    },
    'a b c d',
  ],
  ['two indexes of one name', { UV_INDEX: `x=${at('a')}` }, { [UV]: table('x') }, 'a pypi'],
  ['UV_NO_CONFIG', { UV_NO_CONFIG: 'true' }, { [UV]: table('x') }, 'pypi'],
  ['UV_CONFIG_FILE', { UV_CONFIG_FILE: '~/my.toml' }, { [UV]: table('x'), 'my.toml': table('a') }, 'a pypi'],
  ['both tools', { UV_INDEX_URL: at('a'), PIP_INDEX_URL: at('x'), PIP_EXTRA_INDEX_URL: at('y') }, {}, 'a'],
  ["uv's extra index and pip's default", { UV_INDEX: at('a'), PIP_INDEX_URL: at('b') }, {}, 'a b'],
  [
    "pip's variable and file",
    { PIP_INDEX_URL: at('c'), UV_INDEX_URL: '' },
    { [PIP]: `${pipIndex('x')}extra_index_url =\n  ${at('a')}\n  ${at('b')}` },
    'a b c',
  ],
  ["pip's old and new files", {}, { '.pip/pip.conf': pipIndex('x'), [PIP]: pipIndex('a') }, 'a'],
  ["pip's install section", {}, { '.pip/pip.conf': pipIndex('a', 'install'), [PIP]: pipIndex('x') }, 'a'],
  ['XDG_CONFIG_HOME', { XDG_CONFIG_HOME: '~/my' }, { 'my/pip/pip.conf': pipIndex('a'), [PIP]: pipIndex('x') }, 'a'],
  [
    'PIP_CONFIG_FILE',
    { PIP_CONFIG_FILE: '~/my.conf' },
    { 'my.conf': pipIndex('a'), [PIP]: pipIndex('x', 'install') },
    'a',
  ],
  ['a null PIP_CONFIG_FILE', { PIP_CONFIG_FILE: devNull }, { [PIP]: pipIndex('x') }, 'pypi'],
])('orders the indexes given %s', (_, env, files, expected) => {
  expect(
    settingsOf(env, files)
      .indexes.map(({ url }) => new URL(url).host.split('.')[0])
      .join(' '),
  ).toBe(expected);
});

test('reads the other settings from the files', () => {
  const settings = settingsOf(
    {},
    {
      [UV]: 'no-index = true\nallow-insecure-host = ["a"]\n[[index]]\nurl = "../local"\nignore-error-codes = [403]',
      [PIP]: '[global]\ntrusted-host = b c\ncert = ca.pem\nclient-cert = me.pem\nproxy = p:1\ntimeout = 1.5',
    },
  );
  expect(settings).toMatchObject({
    noIndexSource: expect.stringContaining(UV),
    insecureHosts: ['a', 'b', 'c'],
    certificates: [{ value: 'ca.pem' }],
    clientCertificate: { value: 'me.pem' },
    ownProxy: { value: 'p:1' },
    timeoutMs: 1500,
  });
  expect(settings.indexes[0]).toEqual({
    url: expect.stringMatching(/^file:.*\.config\/local\/$/),
    missingStatuses: [404, 410, 403],
  });
});

const NETRC = `# machine a.invalid login no
machine b.invalid login other password "two words"
macdef init
machine a.invalid login no

machine a.invalid
  login me account x password p#1
`;

test.each([
  [{ UV_DEFAULT_INDEX: `my-corp=${at('a')}`, UV_INDEX_MY_CORP_USERNAME: 'u', UV_INDEX_MY_CORP_PASSWORD: 'p' }, 'u:p'],
  [{ UV_DEFAULT_INDEX: `n=${at('u:100%@a')}`, UV_INDEX_N_PASSWORD: 'x' }, 'u:100%'],
  [{ UV_DEFAULT_INDEX: at('token@a') }, 'token:'],
  [{ UV_DEFAULT_INDEX: at('me@a') }, 'me:p#1'],
  [{ UV_DEFAULT_INDEX: at('a') }, 'me:p#1'],
  [{ UV_DEFAULT_INDEX: at('b') }, 'other:two words'],
  [{ UV_DEFAULT_INDEX: at('c') }, undefined],
  [{ UV_DEFAULT_INDEX: at('a'), NETRC: '~/logins' }, 'any:one'],
])('finds the credentials for %j', (env, login) => {
  const { indexes } = settingsOf(env, { '.netrc': NETRC, logins: 'default login any password one' });
  expect(indexes[0].authorization).toBe(login && basic(login));
});

test.each([
  [{ PIP_INDEX_URL: 'me:secret@a.invalid/simple' }, {}, 'PIP_INDEX_URL has a package index that is not a valid URL'],
  [{ UV_INDEX: at('me:1#secret@a') }, {}, 'UV_INDEX has a package index that is not a valid URL'],
  [{}, { [UV]: `\nindex-url = ${at('me:secret@a')}` }, 'uv.toml is not valid TOML. Correct line 2.'],
  [{}, { [UV]: `extra-index-url = "${at('me:secret@a')}"` }, 'uv does not accept (extra-index-url: '],
  [{ UV_CONFIG_FILE: '~/absent' }, {}, 'UV_CONFIG_FILE names a file that cannot be read'],
])('names a wrong setting without its password: %j %j', (env, files, message) => {
  expect(() => settingsOf(env, files)).toThrow(message);
  expect(() => settingsOf(env, files)).not.toThrow('secret');
});
