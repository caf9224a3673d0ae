import type { OutputOf, ParsedOf, Signature } from '../contract/define.ts';
import type { Progress } from '../contract/jobs.ts';
import type { Edits } from '../store/edits.ts';
import type { JobQueue } from './jobs/queue.ts';
import type { Workspace } from './workspace.ts';

/** What long work is handed. A job that is made of others passes its own on. */
export interface JobContext {
  signal: AbortSignal;
  /** Cheap to call often. */
  report(progress: Progress): void;
  /** An empty scratch folder on the workspace's disk, removed when the job stops. */
  scratch: string;
  /** The corrections and rejections to split, augment and train with, where those are not today's. */
  editsOf?(datasetId: number): Edits;
}

export type Handlers<Calls extends Record<string, Signature>> = {
  [Name in keyof Calls]: (
    workspace: Workspace,
    input: ParsedOf<Calls[Name]>,
    queue: JobQueue,
  ) => OutputOf<Calls[Name]> | Promise<OutputOf<Calls[Name]>>;
};

export interface Runner<Input, Output> {
  /** Heavy jobs run one at a time in a workspace, in the queue's order; others start at once. */
  heavy: boolean;
  /** Set when running it again with the same input goes on from where it stopped. */
  resumable?: boolean;
  /** Names the job as it is queued. This is the place to refuse what is sure to fail. */
  title(workspace: Workspace, input: Input): string;
  run(workspace: Workspace, input: Input, job: JobContext): Promise<Output>;
  /** Called when the user retries it after it failed, for a job that keeps its failures in the workspace. */
  retry?(workspace: Workspace, input: Input): void;
}

export type Runners<Kinds extends Record<string, Signature>> = {
  [Kind in keyof Kinds]: Runner<ParsedOf<Kinds[Kind]>, OutputOf<Kinds[Kind]>>;
};
