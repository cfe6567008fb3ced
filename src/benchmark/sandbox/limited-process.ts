import { type ChildProcess, type IOType, spawn } from 'node:child_process';
import { once } from 'node:events';
import { statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { treeMemory } from './tree-memory.ts';

export interface Limits {
  seconds: number;
  /** Bytes of memory for each process. On Linux, all of them together get `TOTAL_MEMORY_FACTOR` times as much. */
  memory: number;
  /** Bytes that the command may print. */
  output: number;
  /** Bytes in any one file that the command writes. */
  fileSize: number;
  /** With fewer bytes than this free, the disk counts as full. */
  freeDisk: number;
}

export interface Exit {
  /** Null if a signal ended the command. */
  exitCode: number | null;
  signal?: NodeJS.Signals;
  /** The limit at which the command was stopped, if it was. */
  exceeded?: 'time' | 'memory' | 'output';
  /** Whether the disk was full at some time. The command is not stopped for that, but its writes may have failed. */
  wasDiskFull?: boolean;
  /** How long the command ran. */
  seconds: number;
  /** The end of what the command printed, on either stream. */
  output: string;
}

/** How much of the end of a run's output is kept. */
export const KEPT_OUTPUT = 2 ** 18;
const LAST_OUTPUT_MS = 1000;
const CHECK_MS = 1000;
/**
 * One process that fills its memory must always meet its own limit first, so that only its test fails. Without this
 * margin for the processes around it, the moment of a check would decide whether the whole run is killed instead.
 */
const TOTAL_MEMORY_FACTOR = 1.125;
/** `setTimeout` takes any longer delay for 1 ms. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/**
 * Sets the limits and runs the command. A background shell waits for descriptor 3 to close, and then kills the
 * processes that have the mark, and the whole process group. That descriptor is a pipe from this process, so they also end
 * if this process is killed. The shell ignores the signals that a test might send to its own group.
 */
const LAUNCHER = `
ulimit -c 0; ulimit -d "$1" 2>/dev/null; ulimit -f "$2" 2>/dev/null; mark=$3; shift 3
trap '' HUP INT TERM USR1 USR2
(
  read -r _ <&3
  [ "$mark" ] && for round in 1 2 3; do
    marked=$(command -p grep -lsxzF -e "$mark" /proc/[0-9]*/environ | command -p cut -d / -f 3)
    [ "$marked" ] || break
    kill -s KILL $marked
  done
  kill -s KILL 0
) >/dev/null 2>&1 &
trap - HUP INT TERM USR1 USR2
exec "$@" 3<&-`;

export interface Launch {
  /** The command's only variable. */
  PATH: string;
  /** A `NAME=value` that only this command's processes have. On Linux, it finds those that have left the group. */
  mark?: string;
  /** A folder on the disk that the command writes to. */
  disk: string;
  /** Whether the command gets this process's standard input and output. What it prints is then neither kept nor limited. */
  inheritsStreams?: boolean;
}

/** Starts a command with the limits that hold for each process. Closing its descriptor 3 ends every process in its group. */
export function startLimited(
  args: string[],
  { PATH, mark = '' }: Launch,
  limits: Limits,
  stdio: IOType[],
): ChildProcess {
  // `ulimit` counts memory in KiB, and a file's size in blocks of 512 bytes.
  const sizes = [limits.memory / 1024, limits.fileSize / 512].map((size) => String(Math.ceil(size)));
  // It starts in `/`. In a checkout, a relative folder in PATH could find that project's own `bwrap`.
  const options = { cwd: '/', env: { PATH }, detached: true, stdio };
  return spawn('/bin/sh', ['-c', LAUNCHER, 'sh', ...sizes, mark, ...args], options);
}

/** Runs a command within limits. Ends every process in its group afterwards. */
export async function runLimited(args: string[], launch: Launch, limits: Limits): Promise<Exit> {
  const streams: IOType[] = launch.inheritsStreams ? ['inherit', 'inherit', 'inherit'] : ['ignore', 'pipe', 'pipe'];
  const child = startLimited(args, launch, limits, [...streams, 'pipe']);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const watch = new LimitWatch(child, launch.disk, limits);
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', watch.addOutput);
  const [exitCode, signal] = await once(child, 'exit').finally(() => watch.stop());
  child.stdio[3]?.destroy();
  // Without isolation, a process can leave the group and hold the pipes open.
  await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  return watch.exit(exitCode, signal ?? undefined);
}

/** Kills a process if it and its descendants pass a limit on time, memory or output, from now until `stop`. */
export class LimitWatch {
  /** How many bytes of output there have been. */
  printed = 0;
  readonly #child: ChildProcess;
  readonly #disk: string;
  readonly #limits: Limits;
  readonly #startedAt = performance.now();
  readonly #timers: NodeJS.Timeout[];
  #output = Buffer.alloc(0);
  #exceeded: Exit['exceeded'];
  #wasDiskFull = false;

  constructor(child: ChildProcess, disk: string, limits: Limits) {
    this.#child = child;
    this.#disk = disk;
    this.#limits = limits;
    const check = (): void => {
      this.#wasDiskFull ||= isFull(disk, limits);
      // `ulimit` holds for each process alone, so it does not stop a program that keeps starting itself.
      const total = process.platform === 'linux' && child.pid ? treeMemory(child.pid) : 0;
      if (total > TOTAL_MEMORY_FACTOR * limits.memory) this.#kill('memory');
    };
    this.#timers = [
      setTimeout(() => this.#kill('time'), Math.min(limits.seconds * 1000, MAX_DELAY_MS)),
      setInterval(check, CHECK_MS),
    ];
  }

  readonly addOutput = (chunk: Buffer): void => {
    this.printed += chunk.length;
    this.#output = Buffer.concat([this.#output, chunk]).subarray(-KEPT_OUTPUT);
    if (this.printed > this.#limits.output) this.#kill('output');
  };

  stop(): void {
    for (const timer of this.#timers) clearTimeout(timer);
  }

  exit(exitCode: Exit['exitCode'], signal: Exit['signal']): Exit {
    return {
      exitCode,
      signal,
      exceeded: this.#exceeded,
      wasDiskFull: this.#wasDiskFull || isFull(this.#disk, this.#limits),
      seconds: (performance.now() - this.#startedAt) / 1000,
      output: this.#output.toString(),
    };
  }

  #kill(limit: Exit['exceeded']): void {
    this.#exceeded ??= limit;
    this.#child.kill('SIGKILL');
  }
}

function isFull(disk: string, { freeDisk }: Limits): boolean {
  const { blocks, bavail, bsize, files, ffree } = statfsSync(disk);
  // Some file systems report no size, or no number of files.
  return (blocks > 0 && bavail * bsize < freeDisk) || (files > 0 && ffree === 0);
}
