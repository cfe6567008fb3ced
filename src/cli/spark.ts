// The entry point that `spark/driver.py` starts. On an executor it counts one file, mines one project or grades one
// answer. On the driver it runs an ordinary command, and sends that work to Spark.
import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { answerTask, sparkTestCluster } from '../benchmark/run/cluster.ts';
import { countTask, type SparkLines, sparkCluster } from '../dataset/count/spark.ts';
import { collectorFromSpec } from '../datasheet/figures/compute/collectors.ts';
import { main } from './main.ts';
import { githubTokenIn } from './terminal.ts';

export async function sparkMain(): Promise<void> {
  const [role, ...args] = process.argv.splice(2, 3);
  if (role === 'count')
    return pipeline(countTask(linesOf(process.stdin), collectorFromSpec), withLineEnds, process.stdout);
  if (role === 'mine' || role === 'grade') return runOneTask(role, Number(args[0]));

  const driver = createWriteStream('', { fd: Number(args[0]) });
  // If the driver has died, the reader of its replies reports that.
  driver.on('error', () => {});
  const send = (line: string): void => void driver.write(`${line}\n`);
  const replies = linesOf(createReadStream('', { fd: Number(args[1]) }));
  await main({
    countOptions: { cluster: sparkCluster(send, replies) },
    testCluster: sparkTestCluster(send, replies),
  });
  // The driver then closes its end, which lets this process exit.
  driver.end();
}

async function runOneTask(command: 'mine' | 'grade', cores: number): Promise<void> {
  const run =
    command === 'mine'
      ? (await import('../benchmark/mine/spark-task.ts')).mineOnExecutor
      : (await import('../benchmark/grade/grade-here.ts')).gradeOnExecutor;
  const { env, stdin, stdout } = process;
  // Spark cancels a task by killing its worker. That closes the input, and the project's tests must then stop.
  stdin.on('end', () => process.exit(1));
  const reply = answerTask(linesOf(stdin), { env, githubToken: githubTokenIn(env), cores }, run);
  await pipeline(reply, withLineEnds, stdout);
  stdin.destroy();
}

function linesOf(input: NodeJS.ReadableStream): SparkLines {
  return createInterface({ input })[Symbol.asyncIterator]();
}

async function* withLineEnds(lines: AsyncIterable<string>): AsyncIterable<string> {
  for await (const line of lines) yield `${line}\n`;
}
