import { Command, Help, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { DatasheetError } from '../dataset/text/failure.ts';
import { didYouMean, quoted } from '../dataset/text/phrases.ts';
import { type Action, type CommandDefinition, HELP_GROUPS } from './command.ts';
import { COMMANDS } from './commands/table.ts';
import type { Terminal } from './terminal.ts';

/** Every command accepts these, even one on which they have no effect. */
export const GLOBAL_FLAGS = [
  new Option('--mirror <dir>', 'read projects from local clones at DIR/OWNER/NAME[.git]'),
  new Option('-C, --cwd <dir>', 'run on the dataset in this folder'),
  new Option('--offline', 'never use the network'),
  new Option('--strict', 'treat warnings as errors'),
  new Option('--no-cache', 'neither read nor write the cache of counts'),
  new Option('--json', 'print one JSON value on standard output'),
];

type OnChosen = (action: Action, parsed: Command) => Promise<void>;

/** Makes the parser of the command line. It prints help itself, and throws where the command line is wrong. */
export function makeProgram({ stdout, stderr }: Terminal, onChosen: OnChosen): Command {
  const program = new Command('datasheet')
    .description(
      "Computes a dataset's datasheet, attribution and licence texts from its corpus, and fails when they are stale.",
    )
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true, formatHelp: commandsBeforeOptions })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: () => {},
    })
    .exitOverride()
    .addHelpText(
      'after',
      `${exampleText(['datasheet init', 'datasheet', 'datasheet check', 'datasheet hook install'])}\n\nExit codes: 0 fine, 1 the dataset has errors, 2 the job could not be done.`,
    );
  for (const flag of GLOBAL_FLAGS) program.addOption(flag);
  for (const [group, heading] of Object.entries(HELP_GROUPS)) {
    program.commandsGroup(heading);
    for (const command of COMMANDS) if (command.group === group) addCommand(program, command, onChosen);
  }
  return program.helpCommand('help [command]', "print a command's options and examples");
}

function addCommand(parent: Command, definition: CommandDefinition | Action, onChosen: OnChosen): void {
  const isDefault = 'isDefault' in definition && definition.isDefault;
  const command = parent
    .command(definition.name, { isDefault })
    .description(definition.description)
    .addHelpText('after', exampleText(definition.examples));
  if ('subcommands' in definition) {
    for (const subcommand of definition.subcommands) addCommand(command, subcommand, onChosen);
    return;
  }
  if (definition.argument) command.addArgument(definition.argument);
  for (const flag of definition.flags ?? []) command.addOption(flag);
  if (isDefault) command.allowExcessArguments().hook('preAction', refuseUnknownCommand);
  command.action(() => onChosen(definition, command));
}

/** A mistyped command name reaches the default command as an argument. */
function refuseUnknownCommand({ args: [word], parent }: Command): void {
  if (word === undefined) return;
  const names = parent?.commands.map((command) => command.name()) ?? [];
  const hint = didYouMean(word, names) || ' `datasheet --help` lists them.';
  throw new DatasheetError('bad-usage', `There is no command ${quoted(word)}.${hint}`);
}

function exampleText(lines: string[]): string {
  return `\n${lines.length === 1 ? 'Example' : 'Examples'}:\n${lines.map((line) => `  $ ${line}`).join('\n')}`;
}

/** Commander lists the options first, but a newcomer is looking for a command. */
function commandsBeforeOptions(command: Command, helper: Help): string {
  const sections = Help.prototype.formatHelp.call(helper, command, helper).trimEnd().split('\n\n');
  const isOptions = (section: string): boolean => /^(Global )?Options:/.test(section);
  return `${[...sections.filter((section) => !isOptions(section)), ...sections.filter(isOptions)].join('\n\n')}\n`;
}
