// Arbitrary JSON Lines, written as text so that spacing, escapes and repeated names vary too.
import fc from 'fast-check';

const { constantFrom: oneOf, tuple, array } = fc;
const joined = (parts, options) => array(parts, options).map((each) => each.join(''));
const mostly = (usual, rare, weight = 12) => fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });
const two = (min, max) => fc.integer({ min, max }).map((number) => String(number).padStart(2, '0'));

const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const STYLES = [
  (json) => json,
  (json) => json,
  (json) => json.replace(/[^ -~]/g, escaped),
  (json) => json.replace(/\\u....|\\.|[ @.]/g, (part) => (part.length === 1 ? escaped(part) : part)),
  (json) =>
    json.replace(/\\u....|\\.|[aeN/]/g, (part) => (part === '/' ? '\\/' : part.length === 1 ? escaped(part) : part)),
];
export const quoted = (texts) => tuple(texts, oneOf(...STYLES)).map(([text, style]) => style(JSON.stringify(text)));

const WORDS = [
  ...['ada@python.org', 'a@example.com', 'git@github.com', 'é@uni-köln.de', 'x@self.w', 'a@b.de(A. Name)', 'a@b.de(x)'],
  ...['one@lab.ac.rs', 'one@lab.md', 'icon@2x.py', 'hooks/start@boot.sh', '<one@next.rs>', 'тим@хост.рф', 'a@čvor.rs'],
  ...[
    '@',
    '@mock.patch',
    '\\n@x.org',
    '_@gnu.org',
    'a+@gnu.org',
    'https://u:',
    'Message-Id:',
    'References: <a> ',
    '<',
    '_x',
  ],
  ...['SPDX-License-Identifier: GPL-2.0', 'under the Apache', 'License, Version 2.0', 'LICENCE version 2.0'],
  ...['under the terms of the GNU General Public', 'License version 3', 'Redistribution and use'],
  ...['in source and binary forms, with or without modification'],
  ...['Permission is hereby granted, free of charge, to any person obtaining a copy of this software'],
  ...[' ', ' ', '\n', '\n# ', '\t', '"', '\\', '\\\\', 'n', '.', 'a', '\u00A0', '\u200B', '日本', '😀', '\uD800', '\0'],
];
const filler = tuple(oneOf('x ', 'é', '\n', '" ', '日 ', 'y'), oneOf(7, 90, 250, 990, 1480, 2960)).map(
  ([unit, times]) => unit.repeat(times),
);
export const prose = joined(mostly(oneOf(...WORDS), filler, 5), { maxLength: 9 });

const BLANKS = ['', ' ', 'NA', '\u00A0', '\u200B', '\u3000', '\uFEFF', '\n'];
const named = (...usual) => mostly(quoted(mostly(oneOf(...usual), oneOf(...BLANKS))), oneOf('null', '7', 'true'), 25);
const NUMBERS = [
  '0',
  '-0',
  '1',
  '1.0',
  '1e0',
  '-1',
  '12345678901234567890',
  '12345678901234567891',
  '1E+400',
  '0.5e-3',
];

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    quoted(prose),
    oneOf('null', 'true', 'false', '[]', '{}', '[ ]', '""', ...NUMBERS),
    array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join(', ')}]`),
    array(tuple(quoted(oneOf('a', 'name', 'x@y.org')), tie('value')), { maxLength: 3 }).map(
      (members) => `{${members.map((member) => member.join(' :')).join(',')}}`,
    ),
  ),
}));

const day = tuple(
  oneOf(2011, 2016, 2019, 2020, 2024),
  oneOf('01', '02', '03', '06', '12'),
  oneOf('01', '02', '15', '28'),
);
const edge = oneOf('2015-12-31', '2019-12-31', '2020-02-29', '2016-06-30', '2016-01-01', '2010-01-31', '2025-02-01');
const zone = oneOf('', 'Z', '.5Z', '+00:00', '-0800', '+14:00', '.123-18:00', ' UTC');
const iso = tuple(
  mostly(
    day.map((parts) => parts.join('-')),
    edge,
    2,
  ),
  oneOf('T', ' '),
  oneOf('00', '12', '23'),
  two(0, 59),
  zone,
);
export const date = mostly(
  iso.map(([date, between, hour, minute, zone]) => `"${date}${between}${hour}:${minute}:07${zone}"`),
  oneOf(
    'null',
    '""',
    '"2020-05-05"',
    '1577836799',
    '1577836800',
    '1577836799999',
    '1577836800000',
    '"3 May 2018"',
    '"2019-12-31T24:00:00"',
  ),
  4,
);
export const badDate = oneOf(
  ...['2019-02-29', '2016-06-31', '2016-13-01', '2016-00-10', '0999-06-15'].map((day) => `"${day}T10:00:00Z"`),
  ...['25:00:00', '10:60:00', '10:00:00+19:00', '10:00:00.', '10:00:00+1'].map((time) => `"2016-06-15T${time}"`),
  ...['2016061510', '[]', 'true'],
);

const key = fc.oneof(
  named(
    'a',
    'b',
    ' a',
    'a b',
    '1',
    'é',
    'e\u0301',
    '\uD800',
    '\uD801',
    'k'.repeat(255),
    'k'.repeat(256),
    'k'.repeat(257),
  ),
  oneOf(...NUMBERS),
);
const FIELDS = {
  id: key,
  fingerprint: key,
  license: mostly(named('MIT', 'mit', 'Apache-2.0'), oneOf('["MIT", "ISC"]', '[""]', '[]')),
  commit: named('abcdef0', 'ABCDEF0', '1234567'),
  repo_url: named('https://git.example.com/a/b', 'https://github.com/a/c'),
  committed_at: date,
  granularity: mostly(named('file', 'File', 'function'), value),
  language: named('Python', 'C'),
  fail_to_pass: mostly(oneOf('["t1", "t2"]', '[" "]', '["NA"]', '[1]', '[]'), value, 3),
  source_before: mostly(quoted(prose), value),
  meta: tuple(named('x', 'y'), date).map(([kind, when]) => `{"kind": ${kind}, "when": ${when}}`),
  notes: value,
};
const project = quoted(oneOf('a/b', 'A/B', 'a/c.git', 'https://github.com/a/b'));
const ODD_NAMES = ['"notes"', '"\\u0069d"', '"__proto__"', '"7"', '""', '"a@python.org"', '"x\\": "'];

/** Lines that mostly share their names and spacing, as a real file's do. */
export const lines = tuple(fc.subarray(Object.keys(FIELDS)), fc.subarray(Object.keys(FIELDS))).chain(
  ([usual, other]) => {
    const members = (names) =>
      tuple(
        project.map((name) => ['"repo"', name]),
        ...names.map((name) => FIELDS[name].map((text) => [`"${name}"`, text])),
      );
    const extra = mostly(
      fc.constant([]),
      tuple(oneOf(...ODD_NAMES), key).map((member) => [member]),
    );
    const spacing = mostly(
      fc.constant([': ', ', ', '']),
      oneOf([':', ',', ''], [' :\t', ' , ', ' '], [':  ', ', ', '']),
    );
    const line = tuple(mostly(members(usual), members(other), 5), extra, spacing).map(
      ([own, more, [colon, comma, pad]]) =>
        `${pad}{${pad}${[...own, ...more].map((member) => member.join(colon)).join(comma)}${pad}}${pad}`,
    );
    return array(mostly(line, oneOf('', ' ', '\u00A0'), 30), { minLength: 1, maxLength: 14, size: 'max' });
  },
);

export const lineEnd = mostly(fc.constant('\n'), oneOf('\r\n', '\r'), 3);

const SIGNS = Buffer.from('"\\{}[]:,.-+0eEu \t\n\r\0\x1f\x7f/tfn');
const byte = mostly(oneOf(...SIGNS), oneOf(0x80, 0xc3, 0xed, 0xff));

/** A function that deletes, replaces or inserts a byte, most often beside one that has a meaning. */
export const damage = tuple(fc.nat(), oneOf(0, 1), oneOf(0, 1), array(byte, { maxLength: 1 })).map(
  ([where, after, deleted, added]) =>
    (bytes) => {
      const places = [...bytes.keys()].filter((at) => SIGNS.includes(bytes[at]) && bytes[at] !== bytes[at - 2]);
      const at = (places[where % places.length] ?? 0) + after;
      return Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + deleted)]);
    },
);
