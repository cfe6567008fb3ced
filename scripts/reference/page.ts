import type { Option } from 'commander';
import type { Action, CommandDefinition } from '../../src/cli/command.ts';
import { COMMANDS } from '../../src/cli/commands/table.ts';
import { GLOBAL_FLAGS } from '../../src/cli/program.ts';
import { EXIT_CODES } from '../../src/cli/run.ts';
import { configSchema } from '../../src/dataset/config/schema.ts';
import { ALL_PROMISES } from '../../src/dataset/promises/table.ts';
import { FINDINGS } from '../../src/dataset/report/finding.ts';
import { FAILURES } from '../../src/dataset/text/failure.ts';
import { groupBy } from '../../src/dataset/text/order.ts';
import { configKeys } from './config-keys.ts';

export const REFERENCE_FILE = 'docs/reference.md';

const BENCHMARK_COMMANDS = COMMANDS.filter(({ isForBenchmarks }) => isForBenchmarks);
const IN_ORDER = [...COMMANDS.filter(({ isForBenchmarks }) => !isForBenchmarks), ...BENCHMARK_COMMANDS];

const code = (text: string): string => `\`${text}\``;
const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export function referencePage(): string {
  return `<!-- Generated from the code by \`npm run reference\`. Do not edit. -->

# Reference

## Commands

Run each command in the dataset's folder, which may be anywhere in a git repository, or outside one. A command that edits
an input rebuilds the outputs afterwards. If that rebuild fails, the edit stays.

Findings and progress go to standard error, and progress appears only on a terminal. The tool honours \`NO_COLOR\` and
\`FORCE_COLOR\`.

### Global flags

Every command accepts these. The mirror's path is relative to \`-C\`, and its names may be in any letter case.

${flagLines(GLOBAL_FLAGS).join('\n')}

${IN_ORDER.map(commandSection).join('\n\n')}

## Config

The config is \`datasheet.yaml\`, in the dataset's folder. The file is optional, and so is each key. An unknown key is an
error, and the message suggests the nearest one. For completion in an editor, use \`node_modules/corpus-datasheet/dist/datasheet.schema.json\`.

${configTable()}

## Findings

A finding is a problem in the dataset. An error makes the command exit 1. A warning does so only with \`--strict\`.

${findingTable('error', 'Error')}

${findingTable('warning', 'Warning')}

## Exit codes

${table(['Code', 'Meaning'], Object.entries(EXIT_CODES))}

With exit code 2, the message has one of these codes.

${table(
  ['Failure', 'Cause'],
  Object.entries(FAILURES).map(([name, cause]) => [code(name), cause]),
)}
`;
}

function commandSection(command: CommandDefinition): string {
  const actions =
    'subcommands' in command
      ? command.subcommands.map((action) => actionText(action, `${command.name} ${action.name}`))
      : [actionText(command, command.name)];
  return [`### ${command.name}`, ...actions].join('\n\n');
}

function actionText({ description, details, argument, flags = [] }: Action, name: string): string {
  const placeholder = argument && `${argument.name().toUpperCase()}${argument.variadic ? '…' : ''}`;
  const usage = placeholder ? ` ${argument.required ? placeholder : `[${placeholder}]`}` : '';
  const shared = groupBy(flags, firstCommandWith);
  const items = [
    ...(placeholder ? [`- ${code(placeholder)}: ${argument.description}`] : []),
    ...[...shared].flatMap(([first, group]) =>
      first === name || group.length === 1
        ? flagLines(group)
        : `- ${group.map(({ long = '' }) => code(long)).join(', ')}: as for [${code(first)}](#${first})`,
    ),
  ];
  const lead = `${code(`datasheet ${name}${usage}`)}: ${sentence(description)}${details ? ` ${details}` : ''}`;
  return items.length > 0 ? `${lead}\n\n${items.join('\n')}` : lead;
}

/** A run of flags that several commands share is described under the first of them. */
function firstCommandWith(flag: Option): string {
  return IN_ORDER.find((command) => 'flags' in command && command.flags?.includes(flag))?.name ?? '';
}

function flagLines(flags: Option[]): string[] {
  return flags.map(({ flags: spelling, description, defaultValue }) => {
    const name = spelling.replace(/<(.*)>/, (_, value) => value.toUpperCase());
    return `- ${code(name)}: ${description}${defaultValue === undefined ? '' : ` (default: ${defaultValue})`}`;
  });
}

/** The settings of a benchmark command are under its name, and come last. */
function configTable(): string {
  const isLast = (path: string): number => Number(BENCHMARK_COMMANDS.some(({ name }) => path.startsWith(`${name}.`)));
  const keys = configKeys(configSchema).sort((a, b) => isLast(a.path) - isLast(b.path));
  return table(
    ['Key', 'Type', 'Default', 'Meaning'],
    keys.map((key) => [code(key.path), key.type, key.default ? code(key.default) : '', key.meaning]),
  );
}

function findingTable(severity: 'error' | 'warning', heading: string): string {
  const owners = [{ name: undefined, findings: FINDINGS }, ...ALL_PROMISES];
  const rows = owners.flatMap(({ name: promise, findings }) =>
    Object.entries(findings)
      .filter(([, kind]) => kind.severity === severity)
      .map(([name, { meaning }]) => [code(name), promise ? `${code(`promises.${promise}`)}: ${meaning}` : meaning]),
  );
  return table([heading, 'Meaning'], rows);
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}
