import type { Language } from '../../run/language.ts';

export const python: Language = {
  name: 'Python',
  endings: ['py'],
  flag: { name: 'python', description: 'try only this interpreter; may be repeated' },
  words: {
    framework: 'pytest',
    testIds: 'pytest node ids',
    noEnvironment: 'no Python here has pytest',
    seed: 'hash seed',
  },
  filesOfModule(module) {
    const stem = module.replaceAll('.', '/');
    return module.endsWith('.py') ? [module] : [`${stem}.py`, `${stem}/__init__.py`];
  },
  reader: async () => (await import('./source/reader.ts')).pythonSource,
  runner: async (context) => (await import('./runner.ts')).pythonRunner(context),
};
