import { expect, test } from 'vitest';
import { findAddresses, maskAddresses } from '../../../src/dataset/text/addresses.ts';

const found = (text) =>
  findAddresses(text).map(({ start, end, placeholder }) => (placeholder ? 'placeholder' : text.slice(start, end)));

test.each([
  '+@functools.cache',
  '-@router.post("/")',
  String.raw`"a\n@router.post"`,
  'y = w@x.dot(z)',
  'y = w@x.to(device)',
  'y = x@self.data',
  'git@code.widget-host.org:a/b.git',
  'hg@code.widget-host.org',
  'https://bot:secret@widget-host.org/a',
  'ssh://deploy@widget-host.org',
  'lib@2.0.0-beta.final',
  'sprite@3x.png',
  'notes@draft.md',
  'icon@2x.py',
  'plugins/web/name@ABC-001.py',
  '--- a/hooks/start@boot.sh',
  'widget@1a2b3c4d.zip',
  'report@2024-01-31.md',
  'admin@10.0.0.1',
  'Message-ID: <1234.5678@lists.widget-host.org>',
  'References: <1@widget-host.org> <2@widget-host.org>',
  '<XYZ9@mail.gmail.com>',
])('%s holds no address', (text) => {
  expect(found(text)).toEqual([]);
});

test.each([
  ['# Team <team@widget-host.org>', ['team@widget-host.org']],
  ['+team@widget-host.org', ['team@widget-host.org']],
  [String.raw`"to:\nteam@widget-host.pl"`, ['team@widget-host.pl']],
  ['Ask team+bugs@widget-host.co.uk.', ['team+bugs@widget-host.co.uk']],
  ['team@widget-host.de(The Team)', ['team@widget-host.de']],
  ['équipe@WIDGET-HOST.FR', ['équipe@WIDGET-HOST.FR']],
  ['https://widget-host.org/who/team@widget-host.org/', ['team@widget-host.org']],
  ['a@widget-host.org;b@widget-host.org', ['a@widget-host.org', 'b@widget-host.org']],
  ['Ask some.one@lab.ac.rs.', ['some.one@lab.ac.rs']],
  ['one@widget-host.md, two@widget-host.py', ['one@widget-host.md', 'two@widget-host.py']],
  ['one@widget-host.sh/two@widget-host.rs', ['one@widget-host.sh', 'two@widget-host.rs']],
  ['people/one@dev.edu.py', ['one@dev.edu.py']],
  ['One <one@next.rs>', ['one@next.rs']],
  ['https://widget-host.org/who/one@widget-host.rs', ['one@widget-host.rs']],
  ['тим@пример-хост.рф team@widget-host.xn--p1ai', ['тим@пример-хост.рф', 'team@widget-host.xn--p1ai']],
  ['team@İş-örnek.com.tr, ', ['team@İş-örnek.com.tr']],
  ['a@example.com b@sub.EXAMPLE.net c@box.invalid', ['placeholder', 'placeholder', 'placeholder']],
])('%s', (text, addresses) => {
  expect(found(text)).toEqual(addresses);
});

test('masking hides addresses and keeps placeholders', () => {
  expect(maskAddresses('a@widget-host.org, b@example.com, c@widget-host.org')).toBe('[email], b@example.com, [email]');
});

test('long runs that make a pattern backtrack are scanned to the end', () => {
  const noise = ['ab12'.repeat(500_000), 'a@'.repeat(200_000), `x@${'a.'.repeat(500_000)}`].join(' ');
  expect(found(`${noise} team@widget-host.org`)).toEqual(['team@widget-host.org']);
});
