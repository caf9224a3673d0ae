import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { UserError } from '../../src-main/contract/errors.ts';
import { appRoot } from '../../src-main/paths.ts';
import { packageScript } from '../setup/tools.ts';

const eslint = [packageScript('eslint/bin/eslint.js'), '--max-warnings=0'];

// Without it, TypeScript's program is built anew for each component.
const env = { ...process.env, SVELTE_ESLINT_PARSER_EXPERIMENTAL_TS_SYS_HOOK: '1' };

/** Two lanes of about equal length, which run side by side. */
const LANES: Record<string, string[]>[] = [
  {
    'ESLint on the renderer': [...eslint, 'src-renderer'],
    'svelte-check': [packageScript('svelte-check/bin/svelte-check'), '--workspace=src-renderer', '--fail-on-warnings'],
  },
  {
    TypeScript: [packageScript('typescript-native/bin/tsc')],
    'the import rules': [join(import.meta.dirname, 'imports.ts')],
    Prettier: [packageScript('prettier/bin/prettier.cjs'), '--check', '--cache', '--log-level=warn', '.'],
    ESLint: [...eslint, '--ignore-pattern=src-renderer'],
  },
];

/** Runs every check, also after one has failed, so that one run shows all that is wrong. */
export async function lint(): Promise<void> {
  const failed: string[] = [];
  await Promise.all(
    LANES.map(async (lane) => {
      for (const [name, args] of Object.entries(lane)) {
        console.error(`Checking with ${name}…`);
        const [status] = await once(spawn(process.execPath, args, { cwd: appRoot, env, stdio: 'inherit' }), 'exit');
        if (status !== 0) failed.push(name);
      }
    }),
  );
  if (failed.length > 0) throw new UserError('refused', `These checks failed: ${failed.join(', ')}.`);
}
