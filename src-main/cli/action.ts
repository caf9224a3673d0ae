import { InvalidArgumentError, type Command } from 'commander';
import type { JobInput, JobKind, JobOutput } from '../contract/index.ts';
import { Core } from '../core/index.ts';
import { defaultWorkspace } from '../paths.ts';
import { progressDisplay } from './progress.ts';

/** What a command prints on standard output: `json` with `--json`, else `text`. */
export interface Printed {
  json: unknown;
  text: string;
}

export interface Shell {
  core: Core;
  /** Runs a job, with its progress on standard error. */
  run<Kind extends JobKind>(kind: Kind, input: JobInput<Kind>): Promise<JobOutput<Kind>>;
  /** A message for standard error. */
  note(message: string): void;
}

/**
 * Makes a commander action that runs on the open workspace. The body gets the command's arguments,
 * then its options.
 */
export function action<Args extends unknown[]>(
  body: (shell: Shell, ...args: Args) => Promise<Printed>,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    const { workspace, json } = this.optsWithGlobals<{ workspace?: string; json?: boolean }>();
    const core = new Core(workspace || defaultWorkspace);
    const interrupt = (): void => {
      console.error('\nStopped.');
      void core.close().finally(() => process.exit(1));
    };
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
    const shell: Shell = {
      core,
      note: (message) => console.error(message),
      async run(kind, input) {
        const display = progressDisplay();
        return core.run(kind, input, display.show).finally(display.clear);
      },
    };
    try {
      const printed = await body(shell, ...args);
      console.log(json ? JSON.stringify(printed.json, null, 2) : printed.text);
    } finally {
      await core.close();
    }
  };
}

/** Parses an option's value. Ranges are checked by the contract, as for the window. */
export function number(value: string): number {
  if (value.trim() === '' || !Number.isFinite(Number(value))) throw new InvalidArgumentError('It must be a number.');
  return Number(value);
}

export function list(value: string): string[] {
  return value.split(',').map((part) => part.trim());
}

export type Groups = Record<'list' | 'import' | 'export', Command>;
