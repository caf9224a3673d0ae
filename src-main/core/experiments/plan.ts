/** What each trial needs, as a graph in which equal work is one node. It looks at no workspace. */
import type { DataRef, ExperimentSpec, SettledStage, SetUp, Stage } from '../../contract/experiment-file.ts';
import { trainingSettings, type TrainingSettings } from '../../contract/model-settings.ts';
import { asStored, recipe, type Recipe } from '../../contract/recipe.ts';
import { showValue } from '../../present/wording.ts';
import { techniquesOf } from './rows.ts';

export type DataStep =
  /** Without a name where a preset waits for the user's data. */
  | { kind: 'dataset'; name: string | undefined }
  | { kind: 'catalogue'; keys: string[] }
  | { kind: 'split'; of: DataStep; fraction: number; part: 0 | 1 }
  /** Of the labelled questions that are not generated, and not on a passage of `without`. */
  | { kind: 'share'; of: DataStep; without: DataStep[]; share: number; seed: number }
  | { kind: 'augment'; of: DataStep; recipe: Recipe };

export interface TrainStep {
  kind: 'train';
  from: ModelStep;
  data: DataStep;
  validation: DataStep | null;
  /** Sets that are reported on, whose questions must not be trained on either. */
  heldOut: DataStep[];
  /** The data that epochs are counted on, where that is not `data`. */
  stepsLike: DataStep | null;
  settings: TrainingSettings;
}

export type ModelStep = { kind: 'given'; name: string } | TrainStep;

export interface PlannedTrial {
  row: number;
  /** Null for a row in which nothing depends on the seed. */
  seed: number | null;
  model: ModelStep;
}

export interface Plan {
  /** Seed by seed, so that an experiment that is stopped early still has every row. */
  trials: PlannedTrial[];
  evaluate: DataStep[];
  /** Each training once, with the name for its model. */
  trainings: Map<TrainStep, string>;
}

/** The datasets that are reported on, each once, however often it is named. */
export function evaluationSets({ evaluate, val, setAside }: ExperimentSpec): (DataRef | undefined)[] {
  if (evaluate.length > 0) return [...new Map(evaluate.map((set) => [JSON.stringify(set), set])).values()];
  return setAside ? [] : [val];
}

/** In the order of a plan's `evaluate`. */
export const reportedNames = (spec: ExperimentSpec): string[] => [
  ...(spec.setAside ? [`${showValue(spec.data)}, set aside`] : []),
  ...evaluationSets(spec).map(showValue),
];

export function planExperiment(spec: ExperimentSpec, rows: SetUp[]): Plan {
  const nodes = new Map<string, DataStep | ModelStep>();
  const shared = <Step extends DataStep | ModelStep>(step: Step): Step => {
    const identity = JSON.stringify(step);
    if (!nodes.has(identity)) nodes.set(identity, step);
    return nodes.get(identity) as Step;
  };
  const source = (ref: DataRef | undefined): DataStep =>
    shared(typeof ref === 'object' ? { kind: 'catalogue', keys: ref.catalogue } : { kind: 'dataset', name: ref });
  const without = (spec.leaveOut ?? []).map(source);
  const labels = shared({ kind: 'share', of: source(spec.data), without, share: 1, seed: 0 });
  const divided = (fraction: number, part: 0 | 1): DataStep => shared({ kind: 'split', of: labels, fraction, part });
  const trainable = (ref: DataRef | undefined): DataStep => {
    if (source(ref) !== source(spec.data)) return source(ref);
    return spec.setAside ? divided(spec.setAside, 0) : without.length > 0 ? labels : source(ref);
  };
  const evaluate = [...(spec.setAside ? [divided(spec.setAside, 1)] : []), ...evaluationSets(spec).map(source)];
  const trainings = new Map<TrainStep, string>();

  const training = (from: ModelStep, stage: SettledStage, seed: number): TrainStep => {
    const part = (part: 0 | 1): DataStep =>
      shared({ kind: 'split', of: trainable(stage.data), fraction: stage.holdout, part });
    const whole = stage.holdout > 0 ? part(0) : trainable(stage.data);
    const { share = 1 } = stage;
    const plain =
      share < 1 ? shared({ kind: 'share', of: whole, without: [], share, seed: stage.train.seed ?? seed }) : whole;
    const validation = stage.holdout > 0 ? part(1) : stage.val === undefined ? null : source(stage.val);
    const data: DataStep =
      techniquesOf(stage).length > 0
        ? shared({
            kind: 'augment',
            of: plain,
            recipe: recipe.parse({ ...asStored(stage.augment), seed: stage.augment.seed ?? seed }),
          })
        : plain;
    return shared({
      kind: 'train',
      from,
      data,
      validation,
      heldOut: evaluate.filter((set) => set !== validation),
      stepsLike: stage.equalSteps && data !== plain ? plain : null,
      settings: trainingSettings.parse({ ...stage.train, seed: stage.train.seed ?? seed }),
    });
  };

  const trials = spec.seeds.flatMap((seed, round) =>
    rows.flatMap(({ name, from, stages }, row): PlannedTrial[] => {
      if (round > 0 && !stages.some(usesSeed)) return [];
      let model: ModelStep = shared({ kind: 'given', name: from });
      for (const [index, stage] of stages.entries()) {
        model = training(model, stage, seed);
        const isLast = index === stages.length - 1;
        const parts = [
          spec.name,
          name,
          !isLast && stage.name,
          stages.slice(0, index + 1).some(usesSeed) && `seed ${seed}`,
        ];
        if (!trainings.has(model)) trainings.set(model, parts.filter(Boolean).join(' / '));
      }
      return [{ row, seed: stages.some(usesSeed) ? seed : null, model }];
    }),
  );
  return { trials, evaluate, trainings };
}

const usesSeed = (stage: Stage): boolean =>
  stage.train.seed === undefined || (techniquesOf(stage).length > 0 && stage.augment.seed === undefined);

/** A model's trainings, from the first stage to its own. */
export const stagesOf = (model: ModelStep): TrainStep[] =>
  model.kind === 'given' ? [] : [...stagesOf(model.from), model];

/** A dataset step, after those that it is made from. */
export const withSources = (step: DataStep): DataStep[] =>
  'of' in step ? [...withSources(step.of), ...(step.kind === 'share' ? step.without : []), step] : [step];

/** Every dataset step of a plan, those that others are made from first. */
export function dataSteps({ trainings, evaluate }: Plan): DataStep[] {
  const used = [...trainings.keys()].flatMap(({ data, validation }) => (validation ? [data, validation] : [data]));
  return [...new Set([...used, ...evaluate].flatMap(withSources))];
}

/** The names of the models that filter these steps' variants. */
export const filtersOf = (steps: DataStep[]): string[] =>
  steps.flatMap((step) => (step.kind === 'augment' ? (step.recipe.filter ?? []) : []));

/** The name of the model that the first stage starts from. */
export const startOf = (model: ModelStep): string => (model.kind === 'given' ? model.name : startOf(model.from));
