/** The form in which the names of packages, extras and dependency groups are compared and looked up (PEP 503). */
export function normalizedPackageName(name: string): string {
  return name.replace(/[-_.]+/g, '-').toLowerCase();
}
