/** Expands an experiment for a workspace, and refuses what is sure to fail, with the place of the mistake. */
import { UserError } from '../../contract/errors.ts';
import type { DataRef, ExperimentSpec, SettledStage, SetUp } from '../../contract/experiment-file.ts';
import type { Estimate } from '../../contract/experiments.ts';
import { trainingSettings } from '../../contract/model-settings.ts';
import { recipe } from '../../contract/recipe.ts';
import { checkTraining, Misfit } from '../../engine/settings.ts';
import type { Inputs } from '../../store/experiments.ts';
import { requireEnglishFor } from '../augment/english.ts';
import { isOnHub, requireResource, resourcesOf } from '../augment/resources.ts';
import { catalogueEntries } from '../datasets/catalogue.ts';
import { passageFamilies } from '../lineage/families.ts';
import { checkLeaks } from '../lineage/leaks.ts';
import type { KnownModel } from '../models/inspect.ts';
import { findItem, requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { withCurrentEdits } from './frozen-edits.ts';
import { pickingRule } from './holdout.ts';
import { findItems, STAND_IN, startingModel } from './inputs.ts';
import { currentDigest, filesOfPlan } from './outside-files.ts';
import { evaluationSets, planExperiment, type Plan } from './plan.ts';
import { expandRows, techniquesOf } from './rows.ts';
import { placeOf, Problem, type Path } from './settings.ts';

const RESOURCE_SETTINGS = { vectors: 'vectors', translator: 'translators', 'language-model': 'languageModel' } as const;

export interface Checked {
  setUps: SetUp[];
  plan: Plan;
  inputs: Inputs;
  /** By their names in the experiment. */
  starts: Map<string, KnownModel>;
  needs: Estimate['needs'];
  /** Vectors and translators that are not there. They fail only the trials that need them, and can still come. */
  missing: Problem[];
}

/** Throws a `Problem`. Downloads no weights and no data. */
export async function checkExperiment(workspace: Workspace, spec: ExperimentSpec): Promise<Checked> {
  const setUps = expandRows(spec, pickingRule(workspace, spec));
  const starts = new Map<string, KnownModel>();
  const lookUp = async (model: string, row: string, stage: SettledStage | null, key: string): Promise<void> => {
    if (starts.has(model)) return;
    const known = await startingModel(workspace, model).catch((error: unknown) => {
      throw placed(error, placeOf(spec, row, stage, key, model));
    });
    starts.set(model, known);
  };
  for (const { name, from, stages } of setUps) {
    await lookUp(from, name, null, 'from');
    for (const stage of stages) if (stage.augment.filter) await lookUp(stage.augment.filter, name, stage, 'filter');
  }
  const checker = new StageChecker(workspace, spec);
  for (const setUp of setUps) for (const stage of setUp.stages) checker.check(setUp, stage, starts.get(setUp.from)!);

  const plan = planExperiment(spec, setUps);
  const items = findItems(workspace, plan);
  const digests: Inputs['digests'] = [];
  for (const files of filesOfPlan(items, plan)) {
    const digest = await currentDigest(workspace, files);
    if (digest) digests.push({ ...files, digest });
  }
  const inputs = withCurrentEdits(workspace, plan, { ...items, digests, edits: [] });

  const dataNeeded = setUps.flatMap(({ stages }) => stages.map(({ data }) => data));
  if (spec.setAside) dataNeeded.push(spec.data);
  const needs: Estimate['needs'] = [];
  if (dataNeeded.includes(undefined)) needs.push('data');
  if (evaluationSets(spec).includes(undefined)) needs.push('val');
  return { setUps, plan, inputs, starts, needs, missing: checker.missing };
}

const placed = (error: unknown, at: Path): unknown =>
  error instanceof UserError ? new Problem(at, error.message, { cause: error }) : error;

class StageChecker {
  readonly missing: Problem[] = [];
  readonly #workspace: Workspace;
  readonly #spec: ExperimentSpec;
  /** Most rows share their data, and a leak check takes a while. */
  readonly #passed = new Set<string>();

  constructor(workspace: Workspace, spec: ExperimentSpec) {
    this.#workspace = workspace;
    this.#spec = spec;
    const at = [spec.evaluate.length > 0 ? 'evaluate' : 'val'];
    for (const set of evaluationSets(spec)) this.#once(['exists', set], at, () => this.#idOf(set));
    for (const set of spec.leaveOut ?? []) this.#once(['exists', set], ['leaveOut'], () => this.#idOf(set));
    if (spec.setAside) {
      this.#once(['labelled', spec.data], ['data'], () => this.#requireGold(spec.data));
      this.#once(['splits', spec.data], ['setAside'], () => this.#requireTwoPassages(spec.data));
    }
  }

  check(setUp: SetUp, stage: SettledStage, start: KnownModel): void {
    const at = (key: string, value: unknown): Path => placeOf(this.#spec, setUp.name, stage, key, value);
    const { data, val, holdout, train } = stage;
    this.#once(['labelled', data], at('data', data), () => this.#requireGold(data));
    this.#once(['labelled', val], at('val', val), () => this.#requireGold(val));
    for (const other of [val, ...evaluationSets(this.#spec)]) {
      this.#once(['apart', data, other], at('data', data), () => this.#requireApart(data, other));
    }
    if (holdout > 0) this.#once(['splits', data], at('holdout', holdout), () => this.#requireTwoPassages(data));

    try {
      checkTraining(trainingSettings.parse(train), start === STAND_IN ? null : start);
    } catch (error) {
      throw error instanceof Misfit ? placed(error, at(error.setting, train[error.setting])) : error;
    }
    if (techniquesOf(stage).length > 0) this.#checkRecipe(stage, at);
  }

  #checkRecipe({ augment, data }: SettledStage, at: (key: string, value: unknown) => Path): void {
    const { weight, weightRun } = augment;
    if (weight === 'f1') {
      this.#once(['run', weightRun], at('weightRun', weightRun), () => findItem(this.#workspace, 'run', weightRun!));
    }
    const whole = recipe.parse(augment);
    this.#once(['language', data, whole.techniques, whole.languageModel], at('techniques', augment.techniques), () => {
      const id = this.#idOf(data);
      if (id) requireEnglishFor(this.#workspace, id, whole);
    });
    for (const wanted of resourcesOf(whole)) {
      const key = RESOURCE_SETTINGS[wanted.kind];
      try {
        this.#once([wanted], at(key, augment[key]), () => isOnHub(wanted) || requireResource(wanted));
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        this.missing.push(error);
      }
    }
  }

  #once(what: unknown[], at: Path, check: () => unknown): void {
    const key = JSON.stringify(what);
    if (this.#passed.has(key)) return;
    this.#passed.add(key);
    try {
      check();
    } catch (error) {
      throw placed(error, at);
    }
  }

  /** Undefined for public data, and where a preset waits for the user's. */
  #idOf(ref: DataRef | undefined): number | undefined {
    if (typeof ref === 'object') catalogueEntries(ref.catalogue);
    return typeof ref === 'string' ? findItem(this.#workspace, 'dataset', ref).id : undefined;
  }

  #requireGold(ref: DataRef | undefined): void {
    const id = this.#idOf(ref);
    const dataset = id && requireDataset(this.#workspace, id);
    if (!dataset || dataset.current.labelled > 0) return;
    throw new UserError(
      'refused',
      `"${dataset.name}" has no gold answers, so it can be reported on, but neither trained nor validated on.`,
    );
  }

  #requireApart(data: DataRef | undefined, other: DataRef | undefined): void {
    const dataId = this.#idOf(data);
    const otherId = this.#idOf(other);
    if (dataId && otherId) checkLeaks(this.#workspace, dataId, otherId);
  }

  #requireTwoPassages(data: DataRef | undefined): void {
    const id = this.#idOf(data);
    if (!id || passageFamilies(this.#workspace.db, [id]).size > 1) return;
    const { name } = requireDataset(this.#workspace, id);
    throw new UserError('refused', `"${name}" has only one passage, so none can be held out.`);
  }
}
