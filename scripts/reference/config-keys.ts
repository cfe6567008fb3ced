import { stringify } from 'yaml';
import * as z from 'zod';
import { ROLES } from '../../src/dataset/records/record.ts';

type Schema = z.core.JSONSchema.JSONSchema;

export interface ConfigKey {
  /** Such as `licenses.allow`. `NAME` stands for a name that the user chooses. */
  path: string;
  type: string;
  /** As YAML. Undefined if the key is unset or empty by default. */
  default?: string;
  meaning: string;
}

/** Lists the keys of a config, and throws if one has no description. */
export function configKeys(config: z.ZodType): ConfigKey[] {
  return keysUnder([], z.toJSONSchema(config, { io: 'input', cycles: 'ref' }), config.parse({}));
}

function keysUnder(path: string[], schema: Schema, defaults: unknown, root = schema): ConfigKey[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, property]) => {
    const [key, inner] = [property as Schema, [...path, name]];
    // The JSON Schema leaves out the default of a key that is transformed, so the parsed defaults come first.
    const value = (defaults as Record<string, unknown> | undefined)?.[name] ?? key.default;
    if (hasDescribedKeys(key)) return keysUnder(inner, key, value, root);
    if (!key.description) throw new Error(`The config key ${inner.join('.')} needs \`.describe()\` in its schema.`);
    const row = { path: inner.join('.'), type: typeOf(key), default: asYaml(value), meaning: key.description };
    const entry = resolved(key.additionalProperties, root);
    // A custom figure holds custom figures, whose keys are listed once.
    return hasDescribedKeys(entry) && entry !== schema ? [row, ...keysUnder([...inner, 'NAME'], entry, {}, root)] : row;
  });
}

/** Such an object gets a row for each key. Any other gets one row, whose type names its keys. */
function hasDescribedKeys({ properties = {} }: Schema): boolean {
  return Object.values(properties).some((key) => (key as Schema).description);
}

function resolved(schema: unknown, root: Schema): Schema {
  const { $ref, ...own } = (schema ?? {}) as Schema;
  return root.$defs?.[$ref?.replace('#/$defs/', '') ?? ''] ?? own;
}

/** Words a key's type. A schema's `title` overrides this. */
function typeOf(schema: Schema): string {
  const { title, anyOf, type, format, properties, items } = schema;
  if (title) return title;
  const words = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (Array.isArray(type)) return type.map((each) => typeOf({ type: each })).join(' or ');
  if (words) return words.join() === ROLES.join() ? 'role' : words.map((word) => `\`${word}\``).join(', ');
  if (type === 'array') return `list of ${typeOf(items as Schema)}`;
  if (properties) return `\`{ ${Object.keys(properties).join(', ')} }\``;
  if (type === 'object') return 'map';
  return format ?? (type === 'string' ? 'text' : String(type));
}

function asYaml(value: unknown): string | undefined {
  if (value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0)) return undefined;
  return stringify(value, { collectionStyle: 'flow', flowCollectionPadding: false, lineWidth: 0 }).trim();
}
