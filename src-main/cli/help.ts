import type { Command } from 'commander';

/** Commander's own `help` reads one word, so it would answer `help list variants` with the help of `list`. */
export function addHelpCommand(program: Command): void {
  program
    .helpCommand(false)
    .command('help')
    .description('display help for a command')
    .argument('[command...]', 'such as "train" or "list variants"')
    .action((words: string[]) => words.reduce(subcommandOf, program).help());
}

function subcommandOf(parent: Command, word: string): Command {
  const named = parent.commands.find((command) => command.name() === word);
  return named ?? parent.error(`error: ${parent.name()} has no command "${word}".`);
}
