import { defineConfig } from 'vitest/config';

/** The tests that install from a registry, by the `--mode` that runs them. `npm test` leaves them out. */
const ON_REQUEST: Record<string, string> = {
  install: 'test/end-to-end/install.test.ts',
  spark: 'test/end-to-end/local-spark.test.ts',
  exports: 'test/end-to-end/load-exports.test.ts',
  latex: 'test/end-to-end/compile-paper.test.ts',
  checkouts: 'test/end-to-end/checkouts.test.ts',
  environments: 'test/end-to-end/environments.test.ts',
};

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
    // Every core has a worker, so the garbage collector's own threads would only compete with them.
    execArgv: ['--single-threaded-gc'],
    // Node forks to start a process, and a fork copies the worker's page table. Huge pages keep that table small.
    env: {
      GLIBC_TUNABLES:
        'glibc.malloc.hugetlb=1:glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456',
    },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    unstubEnvs: true,
    // Most of a test's time is spent waiting for git, so no core is held back.
    maxWorkers: '100%',
  },
}));
