import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../../contract/check.ts';
import type { Signature } from '../../contract/define.ts';
import { toFailure, UserError, type Failure } from '../../contract/errors.ts';
import type { Job, JobState } from '../../contract/jobs.ts';
import { transaction } from '../../store/database.ts';
import * as jobs from '../../store/jobs.ts';
import { isAlive, livingOwners, ownersIn } from '../../store/owners.ts';
import { requireFreeName, discardAbandonedItems } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { progressMeter } from './progress.ts';
import type { Runner } from './runner.ts';

const POLL_MS = 400;
const INTERRUPTED: Failure = { kind: 'cancelled', message: 'Spanwise stopped before this job ended.' };

interface Outcome {
  state: JobState;
  result?: unknown;
  failure?: Failure;
}

/**
 * Runs this process's jobs. The queue itself is a table that all processes share: each job has one
 * owner, so none runs twice, and any process can watch or stop any job.
 */
export class JobQueue {
  readonly #workspace: Workspace;
  readonly #kinds: Record<string, Signature>;
  readonly #runners: Record<string, Runner<unknown, unknown>>;
  readonly #running = new Map<number, { controller: AbortController; stopped: Promise<void> }>();
  /** Outcomes that the database has not taken yet, as on a full disk. */
  readonly #unsaved = new Map<number, Outcome>();
  readonly #poll: NodeJS.Timeout;
  #closing = false;

  constructor(
    workspace: Workspace,
    kinds: Record<string, Signature>,
    runners: Record<string, Runner<unknown, unknown>>,
  ) {
    this.#workspace = workspace;
    this.#kinds = kinds;
    this.#runners = runners;
    this.#settleOrphans();
    this.#sweep();
    workspace.on('change', (topics) => topics.includes('job') && this.#advance());
    this.#poll = setInterval(() => {
      workspace.noticeChanges();
      this.#advance();
    }, POLL_MS);
  }

  /** A lasting job keeps its place through a quit or a crash until it starts. Any other ends with its caller. */
  add(kind: string, unchecked: unknown, { lasting = false } = {}): Job {
    if (!Object.hasOwn(this.#kinds, kind)) throw new UserError('usage', `There is no job of the kind "${kind}".`);
    const workspace = this.#workspace;
    const runner = this.#runners[kind];
    const input = check(this.#kinds[kind].input, unchecked);
    for (const made of runner.makes?.(input) ?? []) requireFreeName(workspace, made.kind, made.name);
    runner.check?.(workspace, input);
    const job = { kind, input, title: runner.title(workspace, input), owner: workspace.owner.id };
    const { heavy } = runner;
    const resumable = runner.resumable === true || (lasting && heavy);
    return this.get(workspace.write('job', () => jobs.insertJob(workspace.db, { ...job, heavy, resumable })));
  }

  get(id: number): Job {
    const job = jobs.getJob(this.#workspace.db, id);
    if (!job) throw new UserError('not-found', `There is no job ${id}.`);
    return { ...job, ...this.#unsaved.get(id) };
  }

  /** Waits until the job has ended or is paused, in this process or another. */
  async wait(id: number, onUpdate?: (job: Job) => void): Promise<Job> {
    for (;;) {
      const job = this.get(id);
      if (job.state !== 'queued' && job.state !== 'running') return job;
      onUpdate?.(job);
      await once(this.#workspace, 'change');
    }
  }

  /** Queues a paused, failed or cancelled job again, as this process's. */
  resume(id: number): void {
    const workspace = this.#workspace;
    workspace.write('job', () => {
      const { kind, state, input } = this.get(id);
      if (state === 'failed') this.#runners[kind].retry?.(workspace, input);
      jobs.requeueJob(workspace.db, id, workspace.owner.id);
    });
  }

  /** Takes over the jobs that a quit or a crash paused; those that the user paused stay so. */
  resumeInterrupted(): void {
    const workspace = this.#workspace;
    workspace.write('job', () => {
      for (const { id, state, failure } of jobs.unfinishedJobs(workspace.db)) {
        if (state === 'paused' && failure) jobs.requeueJob(workspace.db, id, workspace.owner.id);
      }
    });
  }

  async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#poll);
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ stopped }) => stopped));
    rmSync(join(this.#scratchRoot, this.#workspace.owner.id), { recursive: true, force: true });
  }

  get #scratchRoot(): string {
    return join(this.#workspace.folder, 'scratch');
  }

  #advance(): void {
    if (this.#closing) return;
    const workspace = this.#workspace;
    try {
      this.#saveOutcomes();
      if (this.#settleOrphans()) this.#sweep();
      for (const job of jobs.unfinishedJobs(workspace.db).filter(({ owner }) => owner === workspace.owner.id)) {
        if (job.stop) this.#running.get(job.id)?.controller.abort();
        const resumable = this.#runners[job.kind].resumable === true;
        if (job.state === 'queued' && jobs.claimJob(workspace.db, job.id, workspace.owner.id, resumable)) {
          const controller = new AbortController();
          this.#running.set(job.id, {
            controller,
            stopped: Promise.resolve().then(() => this.#run({ ...job, resumable }, controller.signal)),
          });
        }
      }
    } catch (error) {
      // The disk or the database refused; the next poll tries again.
      if (toFailure(error).kind !== 'system') throw error;
    }
  }

  async #run(job: Job, signal: AbortSignal): Promise<void> {
    const workspace = this.#workspace;
    const meter = progressMeter((progress) =>
      this.#tryWrite(() => workspace.write('job', () => jobs.saveProgress(workspace.db, job.id, progress))),
    );
    let scratch: string | undefined;
    let outcome: Outcome;
    try {
      mkdirSync(join(this.#scratchRoot, workspace.owner.id), { recursive: true });
      scratch = mkdtempSync(join(this.#scratchRoot, workspace.owner.id, 'job-'));
      meter.report({ phase: 'Starting' });
      const result = await this.#runners[job.kind].run(workspace, job.input, { signal, report: meter.report, scratch });
      outcome = { state: 'done', result };
    } catch (error) {
      const stop = jobs.getJob(workspace.db, job.id)?.stop;
      if (!signal.aborted) outcome = { state: 'failed', failure: toFailure(error) };
      else outcome = stop ? { state: stop } : interrupted(job);
      if (outcome.failure?.kind === 'internal') console.error(error);
    }
    meter.stop();
    if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    this.#running.delete(job.id);
    this.#unsaved.set(job.id, outcome);
    if (!this.#tryWrite(() => this.#saveOutcomes())) workspace.emit('change', ['job']);
  }

  #saveOutcomes(): void {
    for (const [id, outcome] of this.#unsaved) {
      this.#workspace.write('job', () => jobs.settleJob(this.#workspace.db, id, outcome.state, outcome));
      this.#unsaved.delete(id);
    }
  }

  #tryWrite(write: () => void): boolean {
    try {
      write();
      return true;
    } catch (error) {
      if (toFailure(error).kind !== 'system') throw error;
      return false;
    }
  }

  /** Settles the jobs of dead processes, and tells whether there were any. */
  #settleOrphans(): boolean {
    const workspace = this.#workspace;
    const orphans = (): jobs.StoredJob[] =>
      jobs
        .unfinishedJobs(workspace.db)
        .filter(
          ({ state, owner }) => state !== 'paused' && owner !== workspace.owner.id && !isAlive(workspace.folder, owner),
        );
    if (orphans().length === 0) return false;
    workspace.write('job', () => {
      for (const job of orphans()) {
        const outcome = job.stop ? { state: job.stop } : interrupted(job);
        jobs.settleJob(workspace.db, job.id, outcome.state, outcome);
      }
    });
    return true;
  }

  /** Removes what dead processes left half made. */
  #sweep(): void {
    const { db, folder } = this.#workspace;
    discardAbandonedItems(this.#workspace);
    const scratchOwners = ownersIn(this.#scratchRoot);
    const living = transaction(db, () => livingOwners(folder));
    for (const owner of scratchOwners.filter((id) => !living.includes(id))) {
      rmSync(join(this.#scratchRoot, owner), { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

function interrupted({ resumable }: Job): Outcome {
  return { state: resumable ? 'paused' : 'failed', failure: INTERRUPTED };
}
