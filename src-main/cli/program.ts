import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { toFailure } from '../contract/errors.ts';
import type { Groups } from './action.ts';
import { commands } from './commands.ts';
import { addHelpCommand } from './help.ts';
import { needsTensorFlow } from './needs-tensorflow.ts';
import { refuseRepeats } from './repeats.ts';

const EXIT = { done: 0, failed: 1, usage: 2 };

interface Launch {
  /** Called before a command that needs TensorFlow. A checkout installs it then; a packaged app holds it. */
  prepareTensorFlow?(): Promise<void>;
}

export function buildProgram({ prepareTensorFlow }: Launch = {}): Command {
  const program = new Command('spanwise')
    .description(manifest.description)
    .version(manifest.version)
    .addOption(new Option('--workspace <dir>', 'the workspace folder, made on first use').env('SPANWISE_WORKSPACE'))
    .option('--json', 'print one JSON value on standard output')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  const groups: Groups = {
    import: program.command('import').description('bring files into the workspace'),
    list: program.command('list').description('list what the workspace holds'),
    export: program.command('export').description('write something of the workspace to a file'),
  };
  for (const add of commands) add(program, groups);
  addHelpCommand(program);
  refuseRepeats(program);
  return program.hook('preAction', async (_program, command) => {
    if (needsTensorFlow(command)) await prepareTensorFlow?.();
  });
}

/** Runs one command line and gives its exit status. */
export async function runProgram(args: string[], launch: Launch = {}): Promise<number> {
  const program = buildProgram(launch);
  try {
    await program.parseAsync(args, { from: 'user' });
    return Number(process.exitCode ?? EXIT.done);
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
    const failure =
      error instanceof CommanderError
        ? { kind: 'usage', message: error.message.replace(/^error: /, '') }
        : toFailure(error);
    // Commander has printed its own message.
    if (!(error instanceof CommanderError)) console.error(`error: ${failure.message}`);
    if (failure.kind === 'internal' && process.env.SPANWISE_DEBUG) console.error(error);
    if (args.includes('--json')) console.log(JSON.stringify({ error: failure }, null, 2));
    return failure.kind === 'usage' ? EXIT.usage : EXIT.failed;
  }
}
