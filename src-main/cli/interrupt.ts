/** Ctrl+C. What is said afterwards, and the exit status, match what is in the workspace. */
import { toFailure, UserError } from '../contract/errors.ts';
import type { ListedJob } from '../contract/jobs.ts';
import type { Core } from '../core/index.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** npm passes on a signal that the terminal has sent to both of us. */
const ECHO_MS = 500;
/** How long work that was left behind may keep the process alive. */
const LINGER_MS = 500;

/** Until the returned function is called, the next Ctrl+C only calls the handler. */
export type CatchInterrupt = (handler: () => void) => () => void;

/**
 * Runs a command. After a signal, one that has only read is left behind. One that has begun to write is
 * waited for, since it either finishes or takes back what it wrote. A second signal ends the process at once.
 */
export async function heedingInterrupts<Result>(
  core: Core,
  command: (catchInterrupt: CatchInterrupt) => Promise<Result>,
): Promise<Result> {
  const { workspace } = core;
  const writesBefore = workspace.writes;
  const leftBehind = Promise.withResolvers<never>();
  let lastSignalAt = -Infinity;
  let caughtBy: (() => void) | undefined;
  let hasEnded = false;
  const catchInterrupt: CatchInterrupt = (handler) => {
    caughtBy = handler;
    return () => (caughtBy = undefined);
  };

  const interrupt = (signal: NodeJS.Signals): void => {
    if (performance.now() - lastSignalAt < ECHO_MS) return;
    lastSignalAt = performance.now();
    if (signal === 'SIGINT' && caughtBy) {
      const handler = caughtBy;
      caughtBy = undefined;
      return handler();
    }
    if (workspace.stopping.aborted) return void process.off(signal, interrupt).kill(process.pid, signal);
    if (hasEnded) return workspace.stop();
    core.stop().catch(leftBehind.reject);
    if (workspace.writes > writesBefore) return;
    leftBehind.reject(workspace.stopping.reason);
    setTimeout(() => process.exit(process.exitCode ?? 1), LINGER_MS).unref();
  };
  // They stay until the process ends: a signal that comes late must not make finished work look failed.
  for (const signal of SIGNALS) process.on(signal, interrupt);

  try {
    const result = await Promise.race([command(catchInterrupt), leftBehind.promise]);
    if (workspace.stopping.aborted) console.error('\nIt was too late to stop: the command has finished.');
    return result;
  } catch (error) {
    if (!workspace.stopping.aborted || toFailure(error).kind !== 'cancelled') throw error;
    await core.stop();
    const own = (await core.call('jobs.list', {})).filter(({ isOwn }) => isOwn);
    // A command may add advice of its own. What its job said is in the description already.
    const isAdvice = error instanceof UserError && !own.some(({ failure }) => failure?.message === error.message);
    throw new UserError('cancelled', [describeStop(own), ...(isAdvice ? [error.message] : [])].join(' '));
  } finally {
    hasEnded = true;
  }
}

function describeStop(jobs: ListedJob[]): string {
  const kept = jobs.flatMap(({ id, title, state }) => {
    if (state === 'done') return `"${title}" had finished, and stays.`;
    return state === 'paused' ? `"${title}" is paused, and "spanwise jobs resume ${id}" goes on with it.` : [];
  });
  return `Stopped. ${kept.join(' ') || 'Nothing was made.'}`;
}
