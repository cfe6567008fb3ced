import type { Language } from '../../run/language.ts';

export const go: Language = {
  name: 'Go',
  endings: ['go'],
  flag: { name: 'go', description: 'try only this `go` command; may be repeated' },
  words: { framework: 'go test', testIds: 'Go test names', noEnvironment: 'no Go here suits the module' },
  filesOfModule: (module) => (module.endsWith('.go') ? [module] : []),
  reader: async () => (await import('./reader.ts')).goSource,
  runner: async (context) => (await import('./runner.ts')).goRunner(context),
};
