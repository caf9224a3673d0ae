/** An adaptation's result page. */
import type { Adaptation, AdaptationSummary, AdaptedModel, AdaptVerdict } from '../../contract/adapt.ts';
import type { Run } from '../../contract/runs.ts';
import { selection } from '../../contract/slices.ts';
import { plainField } from '../../domain/query/group-fields.ts';
import type { StoredAdaptation } from '../../store/adaptations.ts';
import { getModel } from '../../store/models.ts';
import { listRuns } from '../../store/runs.ts';
import { openComparedRuns } from '../analysis/report/compared-runs.ts';
import { comparisonOf } from '../analysis/report/comparison.ts';
import { testGroups } from '../analysis/report/group-table.ts';
import { groupsBy } from '../analysis/report/grouping/groups.ts';
import { knownModel } from '../models/inspect.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { requireAdaptation } from './stored.ts';

export const summaryOf = ({ id, experiment, input, isDone }: StoredAdaptation): AdaptationSummary => ({
  id,
  experiment,
  input,
  isDone,
});

const findRun = ({ db }: Workspace, id: number | undefined): Run | undefined =>
  id === undefined ? undefined : listRuns(db, { id }).at(0);

export async function describeAdaptation(workspace: Workspace, id: number): Promise<Adaptation> {
  const stored = requireAdaptation(workspace, id);
  const { plan, seconds, isStopping, tried, attempts, notes, modelId, runId, teacher } = stored;
  const teacherModel = teacher && teacher.modelId !== modelId ? await modelOf(workspace, teacher.modelId) : null;
  const runIdOf = (name: string): number | undefined => attempts.find((attempt) => attempt.name === name)?.runId;
  return {
    ...summaryOf(stored),
    plan,
    seconds,
    isStopping,
    tried,
    heldOutRunIds: tried.map(({ name }) => findRun(workspace, runIdOf(name))?.id ?? null),
    model: await modelOf(workspace, modelId),
    verdict: verdictOf(workspace, stored, runId),
    teacher: teacherModel && { model: teacherModel, verdict: verdictOf(workspace, stored, teacher?.runId) },
    notes,
  };
}

async function modelOf(workspace: Workspace, modelId: number | undefined): Promise<AdaptedModel | null> {
  const model = modelId === undefined ? undefined : getModel(workspace.db, modelId);
  if (!model) return null;
  const { id, name, bytes, steps, origin, abstains } = model;
  const { parameters } = (await knownModel(workspace, id, { askHub: false }))!;
  const { from, data, teaching, settings } = origin;
  const { fitted = { abstains, maxAnswerLength: settings.maxAnswerLength!, threshold: 0 } } = origin;
  const learnt = { isTuned: steps > 0, questions: data.questions, modelLabelled: teaching?.data.questions ?? 0 };
  return { id, name, from: from.name, ...learnt, parameters, bytes, fitted };
}

const speedOf = ({ answered, origin }: Run): number => (origin.kind === 'predicted' ? answered / origin.seconds : 0);

function verdictOf(
  workspace: Workspace,
  { baselineRun }: StoredAdaptation,
  runId: number | undefined,
): AdaptVerdict | null {
  const before = findRun(workspace, baselineRun?.id);
  const after = findRun(workspace, runId);
  if (!baselineRun || !before || !after) return null;
  const runIds = [before.id, after.id];
  const compared = openComparedRuns(workspace, selection.parse({ runIds }));
  const { unseen } = compared;
  const groups = unseen.scored.domains.size > 1 ? groupsBy(unseen, plainField('domain')) : [];
  const tests = testGroups(unseen, groups);
  return {
    runIds,
    baseline: baselineRun.model,
    comparison: comparisonOf(compared),
    domains: groups.map(([name, group], index) => {
      const [baseline, adapted] = unseen.scored.runs.map(({ f1 }) => group.score(f1).value);
      const [{ delta, low, high, verdict }] = tests[index];
      return { name, questions: group.size, baseline, adapted, delta, low, high, verdict };
    }),
    questionsPerSecond: { baseline: speedOf(before), adapted: speedOf(after) },
  };
}
