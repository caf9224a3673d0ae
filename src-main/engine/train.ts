import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../contract/errors.ts';
import type { Progress, Emit } from '../contract/jobs.ts';
import type { Evaluation, Hardware, TrainingSettings, Windows } from '../contract/models.ts';
import { scoreAnswer } from '../domain/metrics.ts';
import type { Passage, Scoring } from '../domain/types.ts';
import { loadNetwork } from '../model/index.ts';
import type { Network, Trainer } from '../model/network.ts';
import { requireFinite } from './decode.ts';
import { syncFolder } from './durable.ts';
import { DEFAULTS_FILE, type ModelFolder, type PredictionDefaults } from './model-folder.ts';
import { answerQuestions } from './reader.ts';
import { learningRateAt, scheduleTraining, type Schedule } from './settings.ts';
import { readSpool } from './spool.ts';
import { Tokenizer } from './tokenizer.ts';
import { trainingProgress } from './training-progress.ts';
import { Batches, encodeTrainingSet } from './training-set.ts';
import { TrainingState, type History } from './training-state.ts';

/** State is saved after this many times the time that saving it took, so that saving costs about 3%. */
const SAVE_COST_RATIO = 30;

interface Spooled {
  path: string;
  questions: number;
}

export interface TrainingTask {
  start: ModelFolder;
  settings: TrainingSettings & Windows;
  /** Every question has a span or is unanswerable. */
  data: Spooled;
  /** Every question is labelled. */
  validation: (Spooled & { scoring: Scoring }) | null;
  abstains: boolean;
  scratch: string;
  /** The checkpoint's folder, to be made. */
  output: string;
  /** Makes the training resumable. `identity` stands for all of the above but the paths. */
  resume: { folder: string; identity: string; everySeconds: number } | null;
}

export interface TrainingResult extends Hardware {
  history: History;
  schedule: Schedule;
  windows: number;
  unusable: number;
}

const secondsSince = (time: number): number => (performance.now() - time) / 1000;

export async function train(task: TrainingTask, emit: Emit<Progress>): Promise<TrainingResult> {
  const { start, settings, data } = task;
  const { precision, seed, reinitLayers, freeze, weightDecay, clipNorm } = settings;
  const tokenizer = await Tokenizer.load(start);
  const encoded = await encodeTrainingSet(
    readSpool<Passage>(data.path),
    tokenizer,
    settings,
    join(task.scratch, 'windows'),
    (done) => emit({ phase: 'Tokenising', done, total: data.questions, unit: 'questions' }),
  );
  const windows = encoded.positions.length;
  if (windows === 0) throw new UserError('refused', 'No gold answer holds a token, so there is nothing to train on.');
  const schedule = scheduleTraining(settings, windows, task.validation?.questions ?? 0);

  await emit({ phase: `Loading ${start.name}` });
  const network = await loadNetwork(start.folder, { precision, seed, reinitLayers });
  const batches = new Batches(encoded, settings.batchSize, seed);
  let trainer: Trainer | undefined;
  try {
    trainer = network.trainer({ freeze, weightDecay, clipNorm, seed, dropout: true });
    const history = await new Training({ task, schedule, tokenizer, network, trainer, batches, emit }).run();
    return {
      history,
      schedule,
      windows,
      unusable: encoded.unusable,
      device: network.device,
      precision: network.precision,
    };
  } finally {
    trainer?.dispose();
    network.dispose();
    batches.close();
  }
}

interface Parts {
  task: TrainingTask;
  schedule: Schedule;
  tokenizer: Tokenizer;
  network: Network;
  trainer: Trainer;
  batches: Batches;
  emit: Emit<Progress>;
}

class Training {
  readonly #parts: Parts;
  readonly #state: TrainingState;
  #history: History = {
    losses: [],
    evaluations: [],
    best: null,
    seconds: 0,
    stepSeconds: 0,
    windowsTrained: 0,
    evaluationSeconds: 0,
  };
  #clock = performance.now();

  constructor(parts: Parts) {
    const { resume, scratch } = parts.task;
    this.#parts = parts;
    this.#state = new TrainingState(resume?.folder ?? join(scratch, 'state'), resume?.identity ?? '');
  }

  async run(): Promise<History> {
    const { task, schedule, trainer } = this.#parts;
    const restored = await this.#state.restore(trainer);
    if (restored) this.#history = restored;
    else if (task.validation) await this.#evaluateStart();

    let saved = { at: performance.now(), took: 0 };
    await this.#report();
    while (!this.#isOver) {
      this.#step();
      const due = this.#done % schedule.evalEvery === 0 || this.#done === schedule.steps;
      if (task.validation && due) await this.#evaluateTrained();
      if (
        task.resume &&
        !this.#isOver &&
        secondsSince(saved.at) >= saveInterval(task.resume.everySeconds, saved.took)
      ) {
        const began = performance.now();
        await this.#state.save(trainer, this.#timed());
        saved = { at: performance.now(), took: secondsSince(began) };
      }
      await this.#report();
    }
    await this.#writeCheckpoint();
    return this.#timed();
  }

  get #done(): number {
    return this.#history.losses.length;
  }

  get #isOver(): boolean {
    const { best, evaluations } = this.#history;
    const sinceBest = best ? evaluations.filter(({ step }) => step > best.step).length : 0;
    return this.#done === this.#parts.schedule.steps || sinceBest >= (this.#parts.task.settings.patience ?? Infinity);
  }

  #step(): void {
    const { task, schedule, trainer, batches } = this.#parts;
    const began = performance.now();
    const batch = batches.after(this.#done);
    const loss = trainer.step(batch, learningRateAt(task.settings, this.#done, schedule.steps));
    this.#history.losses.push(loss);
    if (!Number.isFinite(loss)) {
      throw new UserError(
        'refused',
        `The loss became ${loss} at step ${this.#done}, so the training was stopped. Try a learning rate below ${task.settings.learningRate}, a warm-up or gradient clipping.`,
      );
    }
    this.#history.stepSeconds += secondsSince(began);
    this.#history.windowsTrained += batch.length;
  }

  /** Step 0 stands for the starting model as it predicts today, so with none of its layers re-initialised. */
  async #evaluateStart(): Promise<void> {
    const { task, network } = this.#parts;
    const { precision, seed, reinitLayers } = task.settings;
    const untouched = reinitLayers > 0 ? await loadNetwork(task.start.folder, { precision, seed }) : undefined;
    try {
      await this.#evaluate(untouched ?? network, task.start.defaults.abstains);
    } finally {
      untouched?.dispose();
    }
  }

  async #evaluateTrained(): Promise<void> {
    const { task, network } = this.#parts;
    const evaluation = await this.#evaluate(network, task.abstains);
    if (this.#history.best && evaluation.f1 <= this.#history.best.f1) return;
    await this.#state.saveBest(network, evaluation);
    this.#history.best = evaluation;
  }

  async #evaluate(network: Network, abstain: boolean): Promise<Evaluation> {
    const { task, tokenizer } = this.#parts;
    const { path, scoring, questions } = task.validation!;
    const began = performance.now();
    const sums = { em: 0, f1: 0, done: 0 };
    const onBatch = (): Promise<void> => this.#report({ done: sums.done, total: questions });
    await onBatch();
    const reader = { network, tokenizer, settings: { ...task.settings, abstain, threshold: 0 } };
    for await (const [question, nbest] of answerQuestions(reader, readSpool<Passage>(path), { onBatch })) {
      const { em, f1 } = scoreAnswer(nbest[0]?.text ?? '', question, scoring)!;
      sums.em += em;
      sums.f1 += f1;
      sums.done++;
    }
    const evaluation = { step: this.#done, em: (100 * sums.em) / questions, f1: (100 * sums.f1) / questions };
    this.#history.evaluations.push(evaluation);
    this.#history.evaluationSeconds = secondsSince(began);
    return evaluation;
  }

  async #writeCheckpoint(): Promise<void> {
    const { task, network, tokenizer, batches, emit } = this.#parts;
    const { output, abstains, settings } = task;
    const { best } = this.#history;
    await emit({ phase: 'Saving the checkpoint' });
    await mkdir(output, { recursive: true });
    if (best) {
      await cp(this.#state.bestFolder(best), output, { recursive: true });
    } else {
      // No loss has seen the weights that the last step left.
      network.logits([batches.after(0)[0].ids]).forEach(requireFinite);
      await network.save(output);
    }
    await tokenizer.save(output);
    const { windowLength, overlap, maxAnswerLength } = settings;
    const defaults: PredictionDefaults = { abstains, windowLength, overlap, maxAnswerLength };
    await writeFile(join(output, DEFAULTS_FILE), JSON.stringify(defaults, null, 2));
    await syncFolder(output);
  }

  #timed(): History {
    this.#history.seconds += secondsSince(this.#clock);
    this.#clock = performance.now();
    return this.#history;
  }

  #report(evaluating?: { done: number; total: number }): Promise<void> {
    return this.#parts.emit(trainingProgress(this.#history, this.#parts.schedule, evaluating));
  }
}

const saveInterval = (wanted: number, lastSaveSeconds: number): number =>
  wanted === 0 ? 0 : Math.max(wanted, SAVE_COST_RATIO * lastSaveSeconds);
