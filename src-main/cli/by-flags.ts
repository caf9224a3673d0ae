import type { Command } from 'commander';
import { WrongInput } from '../contract/check.ts';

/** Words wrong input again, naming each field by the command's flag for it. Any other error stays as it is. */
export function namedByFlags(error: unknown, command: Command): unknown {
  if (!(error instanceof WrongInput)) return error;
  const flags = new Set(command.options.map(({ long }) => long));
  return new WrongInput(
    error.mistakes.map((mistake) => (flags.has(mistake.flag) ? { ...mistake, label: mistake.flag } : mistake)),
  );
}
