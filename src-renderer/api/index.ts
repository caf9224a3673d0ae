import type { InputOf, OutputOf, Topic } from '../../src-main/contract/define.ts';
import type { Bridge, desktopCalls, MenuCommand } from '../../src-main/contract/desktop.ts';
import { fromFailure } from '../../src-main/contract/errors.ts';
import type { calls, JobInput, JobKind, JobOutput } from '../../src-main/contract/index.ts';
import type { Job } from '../../src-main/contract/jobs.ts';
import { snapshot } from './snapshot.svelte.ts';

type Calls = typeof calls & typeof desktopCalls;
export type Name = keyof Calls;
export type Input<N extends Name> = InputOf<Calls[N]>;
export type Output<N extends Name> = OutputOf<Calls[N]>;

const bridge = (window as unknown as { spanwise: Bridge }).spanwise;
const changeListeners = new Set<(topics: Topic[]) => void>();
const commandListeners = new Set<(command: MenuCommand) => void>();

bridge.onEvent((event) => {
  if (event.type === 'change') for (const listener of changeListeners) listener(event.topics);
  else for (const listener of commandListeners) listener(event.command);
});

/** Throws a `UserError`. One that nothing catches is shown to the user, so most callers need no `catch`. */
export async function call<N extends Name>(name: N, input: Input<N>): Promise<Output<N>> {
  const outcome = await bridge.call(name, snapshot(input));
  if (!outcome.ok) throw fromFailure(outcome.failure);
  return outcome.value as Output<N>;
}

export function startJob<Kind extends JobKind>(kind: Kind, input: JobInput<Kind>): Promise<Job> {
  return call('jobs.start', { kind, input });
}

/** Starts a job and gives its result, or throws its failure. */
export async function runJob<Kind extends JobKind>(
  kind: Kind,
  input: JobInput<Kind>,
  onStart?: (job: Job) => void,
): Promise<JobOutput<Kind>> {
  const started = await startJob(kind, input);
  onStart?.(started);
  const job = await call('jobs.wait', { id: started.id });
  if (job.state === 'done') return job.result as JobOutput<Kind>;
  throw fromFailure(job.failure ?? { kind: 'cancelled', message: `${job.title}: ${job.state}.` });
}

/** Gives the function that stops listening. */
export function onChange(listener: (topics: Topic[]) => void): () => void {
  changeListeners.add(listener);
  return () => changeListeners.delete(listener);
}

/** Gives the function that stops listening. */
export function onCommand(listener: (command: MenuCommand) => void): () => void {
  commandListeners.add(listener);
  return () => commandListeners.delete(listener);
}

export const pathOf = (file: File): string => bridge.pathOf(file);
