/** The form in which package names are compared and looked up (PEP 503). */
export function normalizedPackageName(name: string): string {
  return name.replace(/[-_.]+/g, '-').toLowerCase();
}
