import { isWrittenIn, type Language } from '../../run/language.ts';

const TYPESCRIPT = ['ts', 'tsx', 'mts', 'cts'];
const endings = ['js', 'jsx', 'mjs', 'cjs', ...TYPESCRIPT];

export const javascript: Language = {
  name: 'JavaScript',
  endings,
  dialects: { TypeScript: TYPESCRIPT },
  flag: { name: 'node', description: 'try only this Node; may be repeated' },
  words: { framework: 'the test framework', testIds: "JavaScript tests' titles", noEnvironment: 'no Node is here' },
  filesOfModule: (module) =>
    isWrittenIn({ endings }, module) ? [module] : endings.map((ending) => `${module}.${ending}`),
  reader: async () => (await import('./reader.ts')).javascriptSource,
  runner: async (context) => (await import('./runner.ts')).javascriptRunner(context),
};
