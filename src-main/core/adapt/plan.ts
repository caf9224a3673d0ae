/** What an adaptation will do: its starts, and how it divides the data. Of a test set, only the size bears on that. */
import type { AdaptInput, AdaptPlan, PlannedStart } from '../../contract/adapt.ts';
import type { Dataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { DEFAULT_MODEL, type ModelRef } from '../../contract/models.ts';
import { describeAdaptPlan } from '../../present/adapt.ts';
import { refOf, shortName } from '../../present/models.ts';
import { duration, plural } from '../../present/wording.ts';
import { looksEnglish } from '../augment/english.ts';
import { STAND_IN, startingModel } from '../experiments/inputs.ts';
import { passageFamilies } from '../lineage/families.ts';
import { findLeaks } from '../lineage/leaks.ts';
import { measuredSpeeds, SMALL_CPU, type Speeds } from '../models/expected-time.ts';
import type { KnownModel } from '../models/inspect.ts';
import { locateModel } from '../models/resolve.ts';
import { passagesIn, type Passages } from '../models/workload.ts';
import { requireDataset, requireQuestions } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { cautionsOf } from './cautions.ts';
import { Costs, type Sizes } from './costs.ts';
import { rounded } from './recipes.ts';
import { questionsTested, requireUnleaked } from './test-set.ts';

/** The cheapest first, so that there soon is a best so far. */
const ENGLISH_STARTS = [
  DEFAULT_MODEL,
  'deepset/tinyroberta-squad2',
  'deepset/roberta-base-squad2',
  'deepset/deberta-v3-large-squad2',
];
/** The English model is for when the first cannot be had: it still finds many answers in related languages. */
const OTHER_STARTS = ['timpal0l/mdeberta-v3-base-squad2', 'deepset/roberta-base-squad2'];
/** It has no head, and learns one only from many labels. */
const FOR_LARGE_SETS = { name: 'FacebookAI/xlm-roberta-base', labels: 2000 };

const TEST = { share: 0.2, most: 1000 };
const HELD_OUT = { least: 0.2, most: 1 / 3, wanted: 100, mostQuestions: 500 };
/** Below this many questions, a score says little. */
const FEW_QUESTIONS = 50;
const LEAST_PASSAGES = 5;

/** Of the budget: for fetching and scoring the starts, and for that with the test. */
const SHARE = { trying: 0.5, withTest: 0.8 };
/** The most of the budget that the search must leave for a student. */
export const STUDENT_SHARE = 0.5;
const DOWNLOAD_BYTES_PER_SECOND = 20e6;
/** A guess that is over the budget by less may be only the fixed costs, which are guessed high. */
const OVERRUN_SECONDS = 30;
/** A smaller model's time is all overhead, whatever the device. */
const WORTH_TIMING_PARAMETERS = 1e6;

interface Start extends PlannedStart {
  ref: ModelRef;
  model: KnownModel;
}

export interface Planned {
  plan: AdaptPlan;
  /** By their names in the plan. */
  refs: [name: string, ref: ModelRef][];
  speeds: Speeds;
  /** Those of the plan's notes that stay with the result. */
  cautions: string[];
}

export async function planAdaptation(workspace: Workspace, input: AdaptInput): Promise<Planned> {
  const data = requireDataset(workspace, input.datasetId);
  const test = input.testId === undefined ? undefined : requireDataset(workspace, input.testId);
  checkSets(workspace, data, test);
  const shared = test ? requireUnleaked(workspace, data, test).sharedPassages : 0;
  const unlabelled = unlabelledSet(workspace, input, data, test);
  const testShare = test ? 0 : rounded(Math.min(TEST.share, TEST.most / data.current.labelled));
  const labels = data.current.labelled * (1 - testShare);
  const wanted = Math.min(HELD_OUT.most, Math.max(HELD_OUT.least, HELD_OUT.wanted / labels));
  const shares = { testShare, heldOutShare: rounded(Math.min(wanted, HELD_OUT.mostQuestions / labels)) };

  const english = looksEnglish(workspace, data.id);
  const usual = english ? ENGLISH_STARTS : [...OTHER_STARTS];
  if (!english && labels >= FOR_LARGE_SETS.labels) usual.push(FOR_LARGE_SETS.name);
  const own = input.baseline === undefined ? [] : [input.baseline];
  const offered = await startsOf(workspace, input.from.length > 0 ? input.from : [...own, ...usual]);
  const students = await startsOf(workspace, input.student === undefined ? [] : [input.student]);
  const answering = [...students, ...offered].find(({ model }) => model.hasHead);
  const [baseline = answering ?? offered[0]] = await startsOf(workspace, own);

  const isWorthTiming = [baseline, ...offered].some(({ parameters }) => parameters > WORTH_TIMING_PARAMETERS);
  const speeds = (isWorthTiming && (await measuredSpeeds(workspace, 'auto'))) || SMALL_CPU;
  const costs = new Costs(sizesOf(workspace, input, shares), speeds);
  const budget = 60 * input.minutes;
  requireTime(costs.predicting(offered[0].model, 'heldOut') + costs.closing(offered[0].model, baseline.model), budget);
  const forSearch = unlabelled ? (1 - STUDENT_SHARE) * budget : budget;
  const starts = input.from.length > 0 ? offered : withinBudget(offered, baseline, costs, forSearch);

  const reserves = reservesFor(starts, offered, costs);

  const used = [...new Map([...starts, baseline, ...students].map((start) => [start.name, start])).values()];
  const facts = {
    starts: starts.map(planned),
    reserves: reserves.map(planned),
    baseline: planned(baseline),
    student: students.map(planned).at(0),
    downloads: used.flatMap(({ name, downloadBytes }) => (downloadBytes > 0 ? { name, bytes: downloadBytes } : [])),
    ...shares,
  };
  const heldOut = Math.round(labels * shares.heldOutShare);
  const leftOut = offered
    .filter((start) => !starts.includes(start) && !reserves.includes(start))
    .map(({ name }) => shortName(name));
  const { steps, downloads } = describeAdaptPlan(facts, { input, data, test, unlabelled, heldOut });
  const cautions = await cautionsOf(workspace, { data, test, shared }, baseline);
  const notes = [
    ...downloads,
    input.from.length === 0 && !english && 'The text does not look English, so a multilingual start comes first.',
    leftOut.length > 0 && `Left out, as too slow for this budget here: ${leftOut.join(', ')}.`,
    ...used.map(({ name, model }) => model === STAND_IN && `The hub did not give ${name}, so its size is a guess.`),
    heldOut < FEW_QUESTIONS && `With only ${plural(heldOut, 'held-out question')}, the choices will be rough.`,
    ...cautions,
  ];
  return {
    plan: { ...facts, steps, notes: notes.filter((note) => note !== false) },
    refs: [...used, ...reserves.filter(({ name }) => used.every((start) => start.name !== name))].map(
      ({ name, ref }) => [name, ref],
    ),
    speeds,
    cautions,
  };
}

export const firstStartFor = (workspace: Workspace, data: Dataset): string =>
  (looksEnglish(workspace, data.id) ? ENGLISH_STARTS : OTHER_STARTS)[0];

const planned = ({ name, parameters, downloadBytes }: Start): PlannedStart => ({ name, parameters, downloadBytes });

function checkSets(workspace: Workspace, data: Dataset, test: Dataset | undefined): void {
  const refuse = (message: string): never => {
    throw new UserError('refused', message);
  };
  for (const dataset of [data, test ?? data]) requireQuestions(dataset);
  if (data.trainable === 0) refuse(`"${data.name}" has no gold answers to learn from.`);
  const passages = passageFamilies(workspace.db, [data.id]).size;
  if (passages < LEAST_PASSAGES) {
    refuse(`"${data.name}" has ${plural(passages, 'passage')}. Adapt needs ${LEAST_PASSAGES}, to hold some out.`);
  }
  if (test?.current.labelled === 0) refuse(`"${test.name}" has no gold answers to test by.`);
}

function unlabelledSet(workspace: Workspace, input: AdaptInput, data: Dataset, test?: Dataset): Dataset | undefined {
  const { unlabelledId, student } = input;
  if ((unlabelledId === undefined) !== (student === undefined)) {
    throw new UserError('usage', 'A student learns from unlabelled questions: give both, or neither.');
  }
  if (unlabelledId === undefined) return undefined;
  const set = requireDataset(workspace, unlabelledId);
  requireQuestions(set);
  if (data.current.unlabelled === 0 && findLeaks(workspace, data.id, set.id).covered === set.questions) {
    const why = set.id === data.id ? 'is labelled' : `is labelled in "${data.name}", or is a variant of one that is`;
    throw new UserError('refused', `Every question of "${set.name}" ${why}, so a teacher has none to label.`);
  }
  if (test && passageFamilies(workspace.db, [set.id]).isSubsetOf(passageFamilies(workspace.db, [test.id]))) {
    throw new UserError(
      'refused',
      `Every passage of "${set.name}" is in the test set, which a student must not learn from. Give other questions.`,
    );
  }
  return set;
}

function requireTime(least: number, budget: number): void {
  if (least <= budget + OVERRUN_SECONDS) return;
  throw new UserError(
    'refused',
    `Trying one model and testing it takes about ${duration(least)} here, which is over the budget of ${duration(budget)}. Allow more time, or use a smaller test set.`,
  );
}

/** Each once, under a name that means the same from any working folder. */
async function startsOf(workspace: Workspace, refs: ModelRef[]): Promise<Start[]> {
  const starts = new Map<string, Start>();
  for (const given of refs) {
    const located = locateModel(workspace, given);
    const source = located.found?.source;
    const name = source?.name ?? located.name;
    const ref = source ? refOf(source) : name;
    const model = await startingModel(workspace, ref);
    starts.set(name, { name, ref, model, parameters: model.parameters, downloadBytes: source ? 0 : model.bytes });
  }
  return [...starts.values()];
}

/** As the plan's shares give them, which is near enough to how whole passages fall. */
export function sizesOf(
  workspace: Workspace,
  { datasetId, testId, unlabelledId }: AdaptInput,
  { testShare, heldOutShare }: Pick<AdaptPlan, 'testShare' | 'heldOutShare'>,
): Sizes {
  const all = passagesIn(workspace, datasetId);
  const { trainable, current } = requireDataset(workspace, datasetId);
  const labels = trainable * (1 - testShare);
  const ofData = (questions: number): Passages => ({ ...all, questions });
  const isOtherSet = unlabelledId !== undefined && unlabelledId !== datasetId;
  return {
    labels: ofData(labels),
    fit: ofData(labels * (1 - heldOutShare)),
    heldOut: ofData(current.labelled * (1 - testShare) * heldOutShare),
    unlabelled: isOtherSet ? passagesIn(workspace, unlabelledId) : ofData(current.unlabelled),
    test:
      testId === undefined
        ? ofData(current.labelled * testShare)
        : { ...passagesIn(workspace, testId), questions: questionsTested(requireDataset(workspace, testId)) },
  };
}

/** The first always. Where time is short the last ones, which are the strongest, have the first claim on it. */
function withinBudget(offered: Start[], baseline: Start, costs: Costs, budget: number): Start[] {
  const trying = ({ model, downloadBytes }: Start): number =>
    downloadBytes / DOWNLOAD_BYTES_PER_SECOND + costs.predicting(model, 'heldOut');
  const [first, ...others] = offered;
  const taken = new Set([first]);
  let seconds = trying(first);
  for (const start of others.toReversed()) {
    const total = seconds + trying(start);
    const withTest = total + costs.closing(start.model, baseline.model);
    if (total > SHARE.trying * budget || withTest > SHARE.withTest * budget) continue;
    taken.add(start);
    seconds = total;
  }
  return offered.filter((start) => taken.has(start));
}

/** The strongest first: those left out that are no slower than one that was taken, or else the quickest of them. */
function reservesFor(starts: Start[], offered: Start[], costs: Costs): Start[] {
  const seconds = ({ model }: Start): number => costs.predicting(model, 'heldOut');
  const leftOut = offered.filter((start) => start.model.hasHead && !starts.includes(start));
  const noSlower = leftOut.filter((start) => seconds(start) <= Math.max(...starts.map(seconds))).reverse();
  return noSlower.length > 0 || starts.length > 1 ? noSlower : leftOut.slice(0, 1);
}
