/** Which of a plan's steps a workspace has done already, in this experiment or another. */
import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { predictionSettings, type ModelRef, type PredictionSettings } from '../../contract/models.ts';
import { getDataset, listDatasets } from '../../store/datasets.ts';
import type { DatasetEdits } from '../../store/edits.ts';
import { findWork, type Inputs } from '../../store/experiments.ts';
import { locateModel, resolveModel } from '../models/resolve.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { DataStep, ModelStep, TrainStep } from './plan.ts';

/** Undefined while something that it depends on is still to be made. */
type Key = string | undefined;

const keyOf = (...parts: unknown[]): Key =>
  parts.includes(undefined) ? undefined : hash('sha256', JSON.stringify(parts));

/** A trained model predicts with the windows that it was trained with. */
export const predictionOf = (model: ModelStep): PredictionSettings =>
  predictionSettings.parse(model.kind === 'train' ? { precision: model.settings.precision } : {});

const editsIn =
  ({ edits }: Inputs) =>
  (id: number): DatasetEdits =>
    edits?.find(({ datasetId }) => datasetId === id) ?? { corrections: [], rejected: [] };

/** A step's key is a hash of all that its result depends on, the user's corrections included. */
export class FinishedWork {
  readonly editsOf: (datasetId: number) => DatasetEdits;
  readonly #workspace: Workspace;
  readonly #datasets: Map<string | undefined, number>;
  readonly #models: Map<string, ModelRef>;
  readonly #modelFiles = new Map<string, unknown>();

  constructor(workspace: Workspace, inputs: Inputs, editsOf = editsIn(inputs)) {
    this.editsOf = editsOf;
    this.#workspace = workspace;
    this.#datasets = new Map(inputs.datasets);
    this.#models = new Map(inputs.models);
  }

  given(name: string): ModelRef {
    return this.#models.get(name)!;
  }

  dataset(step: DataStep): number | undefined {
    const { db } = this.#workspace;
    if (step.kind === 'dataset') return getDataset(db, this.#datasets.get(step.name) ?? 0)?.id;
    if (step.kind !== 'catalogue') return this.#find('dataset', this.datasetKey(step));
    return listDatasets(db).find(
      ({ origin }) => origin.kind === 'catalogue' && String(origin.keys) === String(step.keys),
    )?.id;
  }

  datasetKey(step: Extract<DataStep, { of: DataStep }>): Key {
    const { of, ...settings } = step;
    const vectors =
      step.kind === 'augment' && step.recipe.vectors && statSync(step.recipe.vectors, { throwIfNoEntry: false });
    return keyOf(this.#contents(of), settings, vectors ? [vectors.size, vectors.mtimeMs] : null);
  }

  async model(step: TrainStep): Promise<number | undefined> {
    return this.#find('model', await this.modelKey(step));
  }

  async modelKey({ from, data, validation, heldOut, stepsLike, settings }: TrainStep): Promise<Key> {
    const sets = [data, validation, stepsLike].map((step) => step && this.#contents(step));
    return keyOf('train', await this.#weights(from), settings, ...sets, ...heldOut.map((step) => this.dataset(step)));
  }

  async run(model: ModelStep, set: DataStep): Promise<number | undefined> {
    return this.#find('run', await this.runKey(model, set));
  }

  async runKey(model: ModelStep, set: DataStep): Promise<Key> {
    return keyOf('predict', await this.#weights(model), this.dataset(set), predictionOf(model));
  }

  #find(kind: 'dataset' | 'model' | 'run', key: Key): number | undefined {
    return key === undefined ? undefined : findWork(this.#workspace.db, kind, key);
  }

  #contents(step: DataStep): unknown {
    const { db } = this.#workspace;
    const id = this.dataset(step);
    if (id === undefined) return undefined;
    const { corrections, rejected } = this.editsOf(id);
    return [id, getDataset(db, id)?.fingerprint, corrections, rejected];
  }

  async #weights(step: ModelStep): Promise<unknown> {
    if (step.kind === 'train') return this.model(step);
    const ref = this.given(step.name);
    if (typeof ref === 'number') return ref;
    if (!this.#modelFiles.has(ref) && locateModel(this.#workspace, ref).found) {
      const { source, checkpoint } = await resolveModel(this.#workspace, ref);
      this.#modelFiles.set(ref, source.kind === 'folder' ? [source, checkpoint.stamp] : source);
    }
    return this.#modelFiles.get(ref);
  }
}
