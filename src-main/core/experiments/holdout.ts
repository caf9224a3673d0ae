/** A set that is reported on picks no checkpoint: a share of the training passages does. */
import { CATALOGUE } from '../../contract/catalogue.ts';
import type { DataRef, ExperimentSpec, SetUp } from '../../contract/experiment-file.ts';
import { showData } from '../../present/experiment-plan.ts';
import { percent } from '../../present/wording.ts';
import { passageFamilies } from '../lineage/families.ts';
import { findLeaks, MOST_COVERED } from '../lineage/leaks.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { findDataset } from './inputs.ts';
import { evaluationSets } from './plan.ts';
import type { PickingRule } from './rows.ts';

const USUAL_SHARE = 0.2;
/** These tell F1 to about a point. More would only make every evaluation slower. */
const MOST_QUESTIONS = 2000;
/** With fewer, the usual share is less than one passage. */
const LEAST_PASSAGES = 5;

/** For checking a file, when no data is at hand. */
export const alwaysHoldOut: PickingRule = () => ({ holdout: USUAL_SHARE });

export function pickingRule(workspace: Workspace, spec: ExperimentSpec): PickingRule {
  const reported = evaluationSets(spec);
  const decided = new Map<string, ReturnType<PickingRule>>();
  const decide: PickingRule = ({ data, val }) => {
    if (!reported.some((set) => overlap(workspace, val, set))) return { holdout: 0, val };
    return { holdout: shareOf(workspace, data) };
  };
  return (stage) => {
    const key = JSON.stringify([stage.data, stage.val]);
    if (!decided.has(key)) decided.set(key, decide(stage));
    return decided.get(key)!;
  };
}

/** Whether they are one set, also under two names, or one holds a good part of the other. */
function overlap(workspace: Workspace, a: DataRef | undefined, b: DataRef | undefined): boolean {
  // A preset that waits for its validation set will report on it.
  if (a === undefined || b === undefined) return a === b;
  if (a === b) return true;
  const keysOfA = catalogueKeys(workspace, a);
  if (catalogueKeys(workspace, b).some((key) => keysOfA.includes(key))) return true;
  const first = findDataset(workspace, a);
  const second = findDataset(workspace, b);
  if (!first || !second) return false;
  const { covered } = findLeaks(workspace, first.id, second.id);
  return covered > MOST_COVERED * Math.min(first.questions, second.questions);
}

/** The public datasets that it names, or that it was made from. */
function catalogueKeys(workspace: Workspace, ref: DataRef): string[] {
  if (typeof ref === 'object') return ref.catalogue.map((key) => key.toLowerCase());
  const origin = findDataset(workspace, ref)?.origin;
  return origin?.kind === 'catalogue' ? origin.keys : [];
}

/** 0 for a set that is too small to spare a passage. */
function shareOf(workspace: Workspace, data: DataRef | undefined): number {
  const capped = (questions: number): number =>
    Math.min(USUAL_SHARE, Number((MOST_QUESTIONS / questions).toPrecision(2)));
  if (typeof data === 'object') {
    const entries = CATALOGUE.filter(({ key }) => catalogueKeys(workspace, data).includes(key));
    return capped(entries.reduce((sum, { questions }) => sum + questions, 0));
  }
  const dataset = findDataset(workspace, data);
  if (!dataset) return USUAL_SHARE;
  const passages = passageFamilies(workspace.db, [dataset.id]).size;
  return passages < LEAST_PASSAGES ? 0 : capped(dataset.current.labelled);
}

/** What picks the checkpoints, in a sentence for each way that it is done. */
export function describePicking(workspace: Workspace, spec: ExperimentSpec, setUps: SetUp[]): string[] {
  const stages = setUps.flatMap(({ stages }) => stages);
  const ways = new Map(stages.map((stage) => [JSON.stringify([stage.data, stage.val, stage.holdout]), stage]));
  const lines = [...ways.values()].map(({ data, val, holdout }) => {
    const training = data === undefined ? 'the training set' : `"${showData(data)}"`;
    if (holdout > 0) {
      return `${percent(holdout)} of ${training} is held out to pick the checkpoints.`;
    }
    if (val === undefined) {
      const cause =
        shareOf(workspace, data) === 0 ? 'It has too few passages to hold any out' : 'It has no validation set';
      return `Training on ${training} keeps its last step. ${cause}.`;
    }
    const isReported = evaluationSets(spec).some((set) => overlap(workspace, val, set));
    const warning = isReported ? ' It is also reported on, which flatters those scores.' : '';
    return `"${showData(val)}" picks the checkpoints.${warning}`;
  });
  const aside =
    spec.setAside && `${percent(spec.setAside)} of the labels are set aside, and results are given on them.`;
  const leftOut = (spec.leaveOut ?? []).map((name) => `The passages of "${name}" are left out.`);
  return [...leftOut, ...(aside ? [aside] : []), ...new Set(lines)];
}
