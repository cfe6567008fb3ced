import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import * as z from 'zod';
import { DatasheetError } from '../text/failure.ts';
import { didYouMean, listed } from '../text/phrases.ts';
import type { Place } from '../text/position.ts';

type Path = readonly PropertyKey[];

export interface YamlFile<Value> {
  value: Value;
  /** Finds the line of the key at `path`. If the file lacks that key, gives the line of the nearest enclosing key. */
  placeOf(...path: Path): Place;
}

/** Parses and validates a YAML file that the user wrote. Throws for the first error, with its line. */
export function parseYaml<Schema extends z.ZodType>(
  file: string,
  text: string,
  schema: Schema,
): YamlFile<z.output<Schema>> {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: 'error' });
  const at = (offset: number | undefined): Place =>
    offset === undefined ? { file } : { file, line: lineCounter.linePos(offset).line };
  const placeOf = (...path: Path): Place => at(offsetOf(document.contents, path));

  const [syntaxError] = document.errors;
  if (syntaxError) {
    const remedy =
      'Indent with spaces, give each key once, and put quotes round text that holds ": " or starts with a symbol.';
    throw new DatasheetError(
      'bad-config',
      `This is not valid YAML: ${syntaxError.message}. ${remedy}`,
      at(syntaxError.pos[0]),
    );
  }
  const parsed = schema.safeParse(plainValue(document, at) ?? undefined);
  if (parsed.success) return { value: parsed.data, placeOf };
  const { path, message } = describeIssue(parsed.error.issues, schema);
  throw new DatasheetError('bad-config', message, placeOf(...path));
}

/**
 * Converts a YAML document to plain data. Numbers become text as typed (`version: 1.10` is not 1.1), and keys with no
 * value are dropped.
 */
function plainValue(document: Document, at: (offset: number | undefined) => Place): unknown {
  visit(document, {
    Pair: (_, { value }) =>
      isScalar(value) && !value.tag && value.source === '' && value.value === null ? visit.REMOVE : undefined,
    Scalar(position, node, ancestors) {
      // zod drops a key of this name without a word. A key under `fields` is trimmed later, so a space saves it.
      if (position === 'key' && node.value === '__proto__') {
        if (ancestors.at(-2) !== document.get('fields'))
          throw new DatasheetError(
            'bad-config',
            '`__proto__` cannot be a name here. Choose another.',
            at(node.range?.[0]),
          );
        node.value = '__proto__ ';
      }
      if (node.tag?.startsWith('!')) {
        throw new DatasheetError(
          'bad-config',
          'YAML reads a leading "!" as a tag, and drops it. Put quotes round this value.',
          at(node.range?.[0]),
        );
      }
      if (typeof node.value === 'number') node.value = node.source;
    },
    Alias(_, node) {
      if (node.resolve(document)) return;
      throw new DatasheetError(
        'bad-config',
        `YAML reads *${node.source} as an alias. Put quotes round it.`,
        at(node.range?.[0]),
      );
    },
  });
  return document.toJS();
}

function offsetOf(node: unknown, [key, ...rest]: Path): number | undefined {
  if (key === undefined) return undefined;
  if (isSeq(node)) {
    const item = node.items[Number(key)];
    return offsetOf(item, rest) ?? (isNode(item) ? item.range?.[0] : undefined);
  }
  const pair = isMap(node)
    ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
    : undefined;
  return offsetOf(pair?.value, rest) ?? (isNode(pair?.key) ? pair.key.range?.[0] : undefined);
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'keys and values, each as `key: value`',
  record: 'keys and values, each as `key: value`',
};

/** Chooses which of zod's validation issues to report, and words it for the user. */
function describeIssue(
  issues: z.core.$ZodIssue[],
  schema: z.ZodType,
  parent: Path = [],
): { path: Path; message: string } {
  // A misspelt key also leaves the right one missing; the misspelling is the one to report.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = [...parent, ...(issue?.path ?? [])];
  const name = path.length > 0 ? `\`${path.join('.')}\`` : 'The file';

  if (issue?.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const jsonSchema = z.toJSONSchema(schema, { io: 'input' });
    const known = keysAt(jsonSchema, path, jsonSchema.$defs ?? {});
    const hint = didYouMean(key, known) || ` The keys here are ${listed(known)}.`;
    return { path: [...path, key], message: `\`${[...path, key].join('.')}\` is not a known key.${hint}` };
  }
  if (issue?.code === 'invalid_key') return describeIssue(issue.issues, schema, path);
  if (issue?.code === 'invalid_union') {
    const intended = issue.errors.find((branch) =>
      branch.every((inner) => inner.path.length > 0 || inner.code === 'unrecognized_keys'),
    );
    if (intended) return describeIssue(intended, schema, path);
  }
  if (issue?.code === 'invalid_type')
    return { path, message: `${name} must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}.` };
  if (issue?.code === 'invalid_value') {
    return { path, message: `${name} must be ${listed(issue.values.map(String), { joiner: 'or' })}.` };
  }
  return { path, message: `${name} ${issue?.message}.` };
}

type JsonSchema = z.core.JSONSchema._JSONSchema;

/** Lists the keys that a JSON Schema allows in the object at `path`. */
function keysAt(schema: JsonSchema | undefined, path: Path, definitions: Record<string, JsonSchema>): string[] {
  if (typeof schema !== 'object') return [];
  if (schema.$ref) return keysAt(definitions[schema.$ref.replace('#/$defs/', '')], path, definitions);
  if (schema.anyOf) return schema.anyOf.flatMap((option) => keysAt(option, path, definitions));
  const [key, ...rest] = path;
  if (key === undefined) return Object.keys(schema.properties ?? {});
  return keysAt(
    schema.properties?.[String(key)] ?? [schema.items].flat()[0] ?? schema.additionalProperties,
    rest,
    definitions,
  );
}
