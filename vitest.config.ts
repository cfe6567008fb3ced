import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/bundle.ts',
    setupFiles: 'test/support/isolate.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    // Most of a test's time is spent waiting for git, so no core is held back.
    maxWorkers: '100%',
  },
});
