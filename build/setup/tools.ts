import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { join } from 'node:path';
import { UserError } from '../../src-main/contract/errors.ts';
import { appRoot } from '../../src-main/paths.ts';

export function hasTool(name: string): boolean {
  return spawnSync(name, ['--help'], { stdio: 'ignore' }).error === undefined;
}

export function run(command: string, args: string[], options: SpawnSyncOptions = {}): void {
  const { status, error } = spawnSync(command, args, { cwd: appRoot, stdio: 'inherit', ...options });
  if (status !== 0) throw new UserError('system', `"${[command, ...args].join(' ')}" failed. ${error?.message ?? ''}`);
}

/** The path of a program that one of our packages provides, to be run by Node. */
export const packageScript = (path: string): string => join(appRoot, 'node_modules', path);
