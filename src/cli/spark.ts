// The entry point that `spark/driver.py` starts. On an executor it tallies one task. On the driver it runs an ordinary
// command, and sends each pass over the corpus to Spark.
import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { collectorFromSpec } from '../measure/collectors.ts';
import { type Lines, sparkCluster, tallyTask } from '../tally/spark.ts';
import { main } from './main.ts';

export async function sparkMain(): Promise<void> {
  const [role, requests, replies] = process.argv.splice(2, 3);
  if (role === 'tally')
    return pipeline(tallyTask(linesOf(process.stdin), collectorFromSpec), withLineEnds, process.stdout);

  const driver = createWriteStream('', { fd: Number(requests) });
  const cluster = sparkCluster(
    (line) => driver.write(`${line}\n`),
    linesOf(createReadStream('', { fd: Number(replies) })),
  );
  await main({ cluster });
  // The driver then closes its end, which lets this process exit.
  driver.end();
}

function linesOf(input: NodeJS.ReadableStream): Lines {
  return createInterface({ input })[Symbol.asyncIterator]();
}

async function* withLineEnds(lines: AsyncIterable<string>): AsyncIterable<string> {
  for await (const line of lines) yield `${line}\n`;
}
