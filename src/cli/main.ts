import { hasCode } from '../dataset/text/failure.ts';
import { run } from './run.ts';
import type { Terminal } from './terminal.ts';

export async function main(clusters?: Pick<Terminal, 'countOptions' | 'testCluster'>): Promise<void> {
  const { stdout, stderr, env } = process;
  // A closed pipe, as when the output goes to `head`, is not a failure.
  for (const stream of [stdout, stderr]) {
    stream.on('error', (error) => {
      if (!hasCode(error, 'EPIPE')) process.exitCode = 2;
    });
  }
  process.exitCode = await run(process.argv.slice(2), { cwd: process.cwd(), env, stdout, stderr, ...clusters });
}
