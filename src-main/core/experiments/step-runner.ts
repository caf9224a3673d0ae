/** Makes the datasets, models and runs of a plan, each only if the workspace lacks it. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ItemKind } from '../../contract/define.ts';
import { toFailure, UserError } from '../../contract/errors.ts';
import type { ModelRef } from '../../contract/models.ts';
import { showValue } from '../../present/wording.ts';
import { recordWork, type StoredExperiment } from '../../store/experiments.ts';
import { augmentDataset } from '../augment/create.ts';
import { fetchCatalogue } from '../datasets/catalogue.ts';
import { splitDataset } from '../datasets/split.ts';
import type { JobContext } from '../jobs/runner.ts';
import { LazyWorker } from '../jobs/worker.ts';
import { requireModel } from '../models/models.ts';
import { predictRun } from '../models/predict.ts';
import { resolveModel } from '../models/resolve.ts';
import { trainModel } from '../models/train.ts';
import { requireDataset, freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { withFixedSteps } from './equal-steps.ts';
import { FinishedWork, predictionOf } from './finished-work.ts';
import type { DataStep, ModelStep, Plan, TrainStep } from './plan.ts';

/** Every row and seed must pick its checkpoint on the same questions. */
const HOLDOUT_SEED = 42;

/** Holds the saved state of an experiment's half-done trainings. */
export const stateFolder = (workspace: Workspace, experimentId: number): string =>
  join(workspace.folder, 'experiments', String(experimentId));

export class StepRunner {
  readonly finished: FinishedWork;
  readonly #workspace: Workspace;
  readonly #experiment: StoredExperiment;
  readonly #names: Plan['trainings'];
  /** A shared step that failed is not tried again for each trial that needs it. */
  readonly #failures = new Map<DataStep | ModelStep, unknown>();
  readonly #worker = new LazyWorker();

  constructor(workspace: Workspace, experiment: StoredExperiment, { trainings }: Plan) {
    this.finished = new FinishedWork(workspace, experiment.inputs);
    this.#workspace = workspace;
    this.#experiment = experiment;
    this.#names = trainings;
  }

  async run(model: ModelStep, set: DataStep, name: string, context: JobContext): Promise<number> {
    const job = { ...context, editsOf: this.finished.editsOf };
    const datasetId = await this.#dataset(set, job);
    const done = await this.finished.run(model, set);
    if (done) return done;
    const input = { models: [await this.#model(model, job)], datasetId, settings: predictionOf(model) };
    const key = await this.finished.runKey(model, set);
    const named = { ...input, name: freeName(this.#workspace, 'run', name) };
    return this.#record('run', key, await predictRun(this.#workspace, named, job, { worker: this.#worker.get() }));
  }

  async stop(): Promise<void> {
    await this.#worker.stop();
  }

  /** A model that has its weights: one whose checkpoint was dropped is trained again. */
  #model(step: ModelStep, job: JobContext): Promise<ModelRef> {
    return this.#once(step, async () => {
      if (step.kind === 'given') {
        await resolveModel(this.#workspace, this.finished.given(step.name), job);
        return this.finished.given(step.name);
      }
      return (await this.#keptModel(step)) ?? this.#train(step, job);
    });
  }

  async #keptModel(step: TrainStep): Promise<number | undefined> {
    const id = await this.finished.model(step);
    return id && requireModel(this.#workspace, id).checkpoint ? id : undefined;
  }

  async #train(step: TrainStep, job: JobContext): Promise<number> {
    const workspace = this.#workspace;
    // The data first: that is where a mistake shows within seconds, and an earlier stage can take days.
    const datasetId = await this.#dataset(step.data, job);
    const validationId = step.validation ? await this.#dataset(step.validation, job) : undefined;
    const alsoHeldOut = [];
    for (const set of step.heldOut) alsoHeldOut.push(await this.#dataset(set, job));
    const input = {
      from: await this.#model(step.from, job),
      datasetId,
      validationId,
      alsoHeldOut,
      settings: step.settings,
    };
    const key = await this.finished.modelKey(step);

    const worker = this.#worker.get();
    if (step.stepsLike) {
      const plain = { ...input, datasetId: await this.#dataset(step.stepsLike, job) };
      input.settings = await withFixedSteps(workspace, plain, job, worker);
    }
    const name = freeName(workspace, 'model', this.#names.get(step)!);
    const { id, spec } = this.#experiment;
    const options = {
      worker,
      stateFolder: join(stateFolder(workspace, id), String(key)),
      saveEverySeconds: spec.saveEvery,
    };
    try {
      return this.#record('model', key, await trainModel(workspace, { ...input, name }, job, options));
    } catch (error) {
      // Going on would end the same way, as with a loss that turned NaN, and a state takes a gigabyte.
      if (toFailure(error).kind === 'refused') rmSync(options.stateFolder, { recursive: true, force: true });
      throw error;
    }
  }

  #dataset(step: DataStep, job: JobContext): Promise<number> {
    return this.#once(step, async () => this.finished.dataset(step) ?? this.#makeDataset(step, job));
  }

  async #makeDataset(step: DataStep, job: JobContext): Promise<number> {
    const workspace = this.#workspace;
    const named = (name: string): string => freeName(workspace, 'dataset', name);
    if (step.kind === 'dataset') throw new UserError('not-found', `The dataset "${step.name}" has been deleted.`);
    if (step.kind === 'catalogue') {
      return (await fetchCatalogue(workspace, { keys: step.keys, name: named(showValue(step.keys)) }, job)).id;
    }

    const datasetId = await this.#dataset(step.of, job);
    const source = requireDataset(workspace, datasetId).name.slice(0, 100);
    if (step.kind === 'augment') {
      const { recipe } = step;
      const name = named(`${source} / ${showValue(recipe.techniques)} ${recipe.rate} / seed ${recipe.seed}`);
      const key = this.finished.datasetKey(step);
      return this.#record('dataset', key, await augmentDataset(workspace, { datasetId, name, recipe }, job));
    }
    const keys = ([0, 1] as const).map((part) => this.finished.datasetKey({ ...step, part }));
    const names: [string, string] = [named(`${source} / fit`), named(`${source} / held out`)];
    const split = { datasetId, names, fraction: step.fraction, seed: HOLDOUT_SEED, gold: 'corrected' as const };
    const parts = await splitDataset(workspace, split, job);
    return parts.map((part, index) => this.#record('dataset', keys[index], part))[step.part];
  }

  async #once<Result>(step: DataStep | ModelStep, make: () => Promise<Result>): Promise<Result> {
    if (this.#failures.has(step)) throw this.#failures.get(step);
    try {
      return await make();
    } catch (error) {
      this.#failures.set(step, error);
      throw error;
    }
  }

  /** The key is missing only if the user has deleted an input meanwhile. */
  #record(kind: ItemKind, key: string | undefined, { id }: { id: number }): number {
    if (key) recordWork(this.#workspace.db, this.#experiment.id, kind, key, id);
    return id;
  }
}
