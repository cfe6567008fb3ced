import { defineConfig } from 'vitest/config';

/** The tests that install from a registry, by the `--mode` that runs them. `npm test` leaves them out. */
const ON_REQUEST: Record<string, string> = {
  install: 'test/end-to-end/install.test.ts',
  spark: 'test/end-to-end/local-spark.test.ts',
  exports: 'test/end-to-end/load-exports.test.ts',
  latex: 'test/end-to-end/compile-paper.test.ts',
  checkouts: 'test/end-to-end/checkouts.test.ts',
  environments: 'test/end-to-end/*environments.test.ts',
};

/**
 * Node forks to start a process, and a fork copies the worker's page table. These settings of glibc keep what a worker
 * allocates in one heap of huge pages, and so keep that table small.
 */
const HUGE_PAGES = ['hugetlb=1', 'arena_max=1', `mmap_threshold=${32 << 20}`, `trim_threshold=${256 << 20}`];

export default defineConfig(({ mode }) => ({
  test: {
    // `npm test` mines a part of the sample, and `test:environments` mines all of it.
    include: [
      ON_REQUEST[mode] ?? 'test/**/*.test.ts',
      ...(mode === 'environments' ? ['test/project/sample.test.ts'] : []),
    ],
    exclude: mode in ON_REQUEST ? [] : Object.values(ON_REQUEST),
    globalSetup: ['test/support/bundle.ts', 'test/support/machine.ts'],
    setupFiles: 'test/support/isolate.ts',
    // Each worker loads the source once for all of its files, so a test must undo its spies.
    isolate: false,
    // Every core has a worker, so V8's own threads would only compete with them. Most code runs too briefly to repay
    // inlining, and runs again in a later file.
    execArgv: ['--single-threaded', '--no-turbo-inlining', '--no-flush-bytecode'],
    env: { GLIBC_TUNABLES: HUGE_PAGES.map((setting) => `glibc.malloc.${setting}`).join(':') },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    // Most of a test's time is spent waiting for git, so no core is held back.
    maxWorkers: '100%',
  },
}));
