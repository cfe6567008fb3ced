// Adds up vitest's JSON reports, and prints `N passed, N failed` as its last line.
import { existsSync, readFileSync } from 'node:fs';

const total = { passed: 0, failed: 0, skipped: 0 };
for (const path of process.argv.slice(2)) {
  if (!existsSync(path)) {
    process.stdout.write(`A test run ended without its report, ${path}, and counts as one failure.\n`);
    total.failed++;
    continue;
  }
  const report = JSON.parse(readFileSync(path, 'utf8'));
  // A file that cannot be loaded, or whose setup throws, fails without a failed test.
  const brokenFiles = report.testResults.filter(
    ({ status, assertionResults }) => status === 'failed' && assertionResults.every((test) => test.status !== 'failed'),
  );
  total.passed += report.numPassedTests;
  total.failed += report.numFailedTests + brokenFiles.length;
  total.skipped += report.numPendingTests;
}
if (total.skipped > 0) process.stdout.write(`${total.skipped} skipped\n`);
process.stdout.write(`${total.passed} passed, ${total.failed} failed\n`);
if (total.failed > 0) process.exitCode = 1;
