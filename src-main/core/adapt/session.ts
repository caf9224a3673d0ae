/** What the stages of a running adaptation share: its record, its clock and its models. */
import type { Progress } from '../../contract/jobs.ts';
import type { ModelRef } from '../../contract/models.ts';
import { saveAdaptation, type AdaptRecord, type Pace, type StoredAdaptation } from '../../store/adaptations.ts';
import { STAND_IN, startingModel } from '../experiments/inputs.ts';
import { requireExperiment } from '../experiments/stored.ts';
import type { JobContext } from '../jobs/runner.ts';
import type { KnownModel } from '../models/inspect.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { Costs, type Sizes } from './costs.ts';
import { sizesOf, STUDENT_SHARE } from './plan.ts';
import { requireAdaptation } from './stored.ts';

/** Work is planned to end with the budget. Work that runs late is cut so that all of it ends by this share. */
const LATEST = 1.05;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class Session {
  readonly workspace: Workspace;
  readonly id: number;
  readonly #job: JobContext;
  readonly #sizes: Sizes;
  readonly #models = new Map<string, KnownModel>();
  readonly #stopping = new AbortController();
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #began: number;
  #record: StoredAdaptation;

  constructor(workspace: Workspace, id: number, job: JobContext) {
    this.workspace = workspace;
    this.id = id;
    this.#job = job;
    this.#record = requireAdaptation(workspace, id);
    this.#began = performance.now() - 1000 * this.#record.seconds;
    this.#sizes = sizesOf(workspace, this.#record.input, this.#record.plan);
    this.#noticeStop();
    workspace.on('change', this.#onChange);
  }

  get record(): StoredAdaptation {
    return this.#record;
  }

  get sets(): NonNullable<AdaptRecord['sets']> {
    return this.#record.sets!;
  }

  get costs(): Costs {
    return new Costs(this.#sizes, this.#record.speeds, this.#record.pace);
  }

  /** What the costs would be without the pace so far. */
  get guesses(): Costs {
    return new Costs(this.#sizes, this.#record.speeds);
  }

  get isStopping(): boolean {
    return this.#stopping.signal.aborted;
  }

  get budget(): number {
    return 60 * this.#record.input.minutes;
  }

  get seconds(): number {
    return (performance.now() - this.#began) / 1000;
  }

  refOf(name: string): ModelRef {
    return new Map(requireExperiment(this.workspace, this.id).inputs.models).get(name)!;
  }

  model(name: string): KnownModel {
    return this.#models.get(name) ?? STAND_IN;
  }

  /** Reads what is known of these models now. What keeps it from that will fail their trials, with the reason. */
  async inspect(names: string[]): Promise<void> {
    for (const name of names) {
      this.#models.set(name, await startingModel(this.workspace, this.refOf(name)).catch(() => STAND_IN));
    }
  }

  /** The seconds that are free, if one of these starts wins, and must then teach any student and be tested. */
  freeSeconds(starts: string[]): number {
    return this.budget - this.seconds - Math.max(...starts.map((name) => this.#owedBy(this.model(name))));
  }

  #owedBy(winner: KnownModel): number {
    const { costs, record } = this;
    const closing = costs.closing(winner, this.model(record.plan.baseline.name));
    if (!record.plan.student) return closing;
    const student = this.model(record.plan.student.name);
    const teaching = record.teacher ? 0 : Math.min(STUDENT_SHARE * this.budget, costs.teaching(winner, student));
    return closing + teaching + costs.predicting(student, 'test');
  }

  /** Aborts when the user has had enough, or when work that was given these seconds has overrun them too far. */
  cutAfter(seconds: number): AbortSignal {
    const milliseconds = Math.max(0, 1000 * (seconds + (LATEST - 1) * this.budget));
    const cut = new AbortController();
    this.#timers.push(setTimeout(() => cut.abort(), Math.min(milliseconds, LONGEST_TIMER_MS)));
    return AbortSignal.any([this.#stopping.signal, cut.signal]);
  }

  /** The job's context for one part, whose progress is shown as the share of the budget. */
  part(title: string, cut?: AbortSignal): JobContext {
    const job = this.#job;
    const report = ({ phase, done = 0, total }: Progress): void => {
      const doing = phase.split(' ')[0].toLowerCase();
      const share = total && done > 0 ? `, ${10 * Math.floor((10 * done) / total)}%` : '';
      const { minutes } = this.#record.input;
      job.report({
        phase: `${title} (${doing}${share})`,
        done: Math.min(minutes, Math.floor(this.seconds / 6) / 10),
        total: minutes,
        unit: 'minutes',
        secondsLeft: 0,
      });
    };
    report({ phase: 'Starting' });
    return { ...job, report, signal: cut ? AbortSignal.any([job.signal, cut]) : job.signal };
  }

  throwIfPaused(): void {
    this.#job.signal.throwIfAborted();
  }

  save(changes: Partial<AdaptRecord> = {}): void {
    const { workspace, id, seconds } = this;
    workspace.write('experiment', () => saveAdaptation(workspace.db, id, { ...changes, seconds }));
    this.#record = { ...this.#record, ...changes, seconds };
  }

  note(note: string): void {
    if (!this.#record.notes.includes(note)) this.save({ notes: [...this.#record.notes, note] });
  }

  /** Lets later guesses follow how long this work took. */
  learnPace(kind: keyof Pace, guessed: number, taken: number): void {
    const { pace } = this.#record;
    const sums = { guessed: pace[kind].guessed + guessed, taken: pace[kind].taken + taken };
    this.save({ pace: { ...pace, [kind]: sums } });
  }

  close(): void {
    this.workspace.off('change', this.#onChange);
    for (const timer of this.#timers) clearTimeout(timer);
  }

  readonly #onChange = (topics: string[]): void => {
    if (topics.includes('experiment')) this.#noticeStop();
  };

  #noticeStop(): void {
    if (requireAdaptation(this.workspace, this.id).isStopping) this.#stopping.abort();
  }
}
