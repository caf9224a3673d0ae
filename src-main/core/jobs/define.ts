import type { OutputOf, ParsedOf, Signature } from '../../contract/define.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { JobQueue } from './queue.ts';

export type Handlers<Calls extends Record<string, Signature>> = {
  [Name in keyof Calls]: (
    workspace: Workspace,
    input: ParsedOf<Calls[Name]>,
    queue: JobQueue,
  ) => OutputOf<Calls[Name]> | Promise<OutputOf<Calls[Name]>>;
};
