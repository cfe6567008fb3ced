/**
 * Returns a value in a form that the CEL library accepts. The library finds an object's type from its `constructor`, so
 * an object with a field of that name becomes a Map. A value that holds no such object is returned as it is.
 */
export function asCelValue(value: unknown): unknown {
  if (!hasConstructorField(value)) return value;
  if (Array.isArray(value)) return value.map(asCelValue);
  return new Map(Object.entries(value as object).map(([key, item]) => [key, asCelValue(item)]));
}

function hasConstructorField(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  for (const name in value) if (name === 'constructor' || hasConstructorField((value as never)[name])) return true;
  return false;
}
