/** How a run was made, and making it again from that. */
import type { z } from 'zod';
import type { DatasetOrigin } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { predictionSettings, trainingSettings } from '../../contract/model-settings.ts';
import type { DataUsed, Hardware, ModelRef, ModelSource } from '../../contract/models.ts';
import { asStored, recipeSettings } from '../../contract/recipe.ts';
import type { recordCalls, recordJobs, Rerun, RunRecord } from '../../contract/record.ts';
import { kindOfDevice } from '../../present/devices.ts';
import { describeTeaching } from '../../present/models.ts';
import { labelled } from '../../present/settings.ts';
import { count, plural } from '../../present/wording.ts';
import { getDataset, listDatasets } from '../../store/datasets.ts';
import { countDifferences } from '../../store/experiment-scores.ts';
import { readyItem } from '../../store/items.ts';
import { getCurves, getModel } from '../../store/models.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners, JobContext } from '../jobs/runner.ts';
import { hasTokenEdges } from '../runs/token-edges.ts';
import { voteRunner } from '../runs/vote.ts';
import { requireRun, findItem, freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { predictRun } from './predict.ts';
import { requireSameFiles } from './resolve.ts';
import { trainInJob } from './saved-work.ts';

type Step = RunRecord['steps'][number];
/** Does its work, and gives the model to go on with. */
type Remake = (name: string, job: JobContext) => Promise<ModelRef>;

/** By the labels of the group that they belong to. */
const showSettings = (group: z.ZodObject<Record<string, z.ZodType>>, settings: object): string =>
  labelled(group, settings)
    .map(({ label, text }) => `${label}: ${text}`)
    .join('; ');
const showSource = (source: ModelSource): string =>
  source.kind === 'hub' ? `${source.name} at ${source.commit}` : source.name;
const showMachine = (origin: Hardware & { version: string }): string =>
  `Spanwise ${origin.version}, ${kindOfDevice(origin)}, ${origin.precision}`;
const showData = ({ name, questions, corrected }: DataUsed): string =>
  `${name}, ${plural(questions, 'question')}${corrected > 0 ? `, ${count(corrected)} with corrected gold` : ''}`;

export function recordOf(workspace: Workspace, runId: number): RunRecord {
  const run = requireRun(workspace, runId);
  const { origin } = run;
  const steps: Step[] = [];
  if (origin.kind === 'predicted') {
    steps.push(...origin.models.flatMap((source) => modelSteps(workspace, source)), {
      title: `Predicted on ${run.dataset}`,
      facts: [
        ['Model', origin.models.map(showSource).join('; ')],
        ['Fingerprint', origin.fingerprint],
        ['Settings', showSettings(predictionSettings, origin.settings)],
        ['Answers', hasTokenEdges(run) ? 'as the tokens cut them' : 'whole words'],
        ['Made with', showMachine(origin)],
      ],
    });
  } else if (origin.kind === 'vote') {
    steps.push({ title: `Voted on ${run.dataset}`, facts: [['Runs', origin.runs.map(({ name }) => name).join('; ')]] });
  } else {
    steps.push({ title: `Imported for ${run.dataset}`, facts: [['File', origin.file]] });
  }
  const distinct = [...new Map(steps.map((step) => [step.title, step])).values()];
  try {
    planRerun(workspace, runId);
    return { steps: distinct, obstacle: null };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { steps: distinct, obstacle: error.message };
  }
}

function modelSteps(workspace: Workspace, source: ModelSource): Step[] {
  const model = source.kind === 'workspace' && getModel(workspace.db, source.id);
  if (!model) return [];
  const { from, data, teaching, validation, settings } = model.origin;
  if (model.steps === 0) {
    const kept: Step = { title: `Kept ${model.name} untuned`, facts: [['From', showSource(from)]] };
    return [...modelSteps(workspace, from), kept];
  }
  const facts: Step['facts'] = [
    ['From', showSource(from)],
    ['Data', showData(data)],
    ...(teaching ? [['Taught', describeTeaching(teaching)] satisfies Step['facts'][number]] : []),
    [
      'Picked on',
      validation && model.best
        ? `${showData(validation)}: step ${model.bestStep} of ${model.steps}`
        : 'nothing: the last step',
    ],
    ['Settings', showSettings(trainingSettings, settings)],
    ['Made with', showMachine(model.origin)],
  ];
  const datasets = [data, validation].flatMap((used) => (used ? datasetSteps(workspace, used.id, used) : []));
  return [...modelSteps(workspace, from), ...datasets, { title: `Trained ${model.name}`, facts }];
}

function madeHow(origin: DatasetOrigin | undefined): Step['facts'][number] {
  if (!origin) return ['Origin', 'deleted since'];
  if (origin.kind === 'augment') return ['Recipe', showSettings(recipeSettings, asStored(origin.recipe))];
  return ['Origin', origin.kind === 'import' ? 'import' : origin.summary];
}

function datasetSteps(workspace: Workspace, id: number | null, recorded?: DataUsed): Step[] {
  const dataset = getDataset(workspace.db, id ?? 0);
  const { name, fingerprint } = dataset ?? recorded ?? {};
  if (!fingerprint) return [];
  const how = madeHow(dataset?.origin);
  const parents = dataset ? datasetSteps(workspace, dataset.parentId) : [];
  return [...parents, { title: `Dataset ${name}`, facts: [how, ['Fingerprint', fingerprint]] }];
}

/** Refuses at once when something that the record names is gone; else gives the work. */
export function planRerun(workspace: Workspace, runId: number): (name: string, job: JobContext) => Promise<Rerun> {
  const { name: original, datasetId, origin } = requireRun(workspace, runId);
  const compared = ({ id }: { id: number }): Rerun => ({
    ...requireRun(workspace, id),
    differ: countDifferences(workspace.db, runId, id),
  });
  if (origin.kind === 'vote') {
    const runIds = origin.runs.map(({ id }) => findItem(workspace, 'run', id).id);
    return async (name, job) => compared(await voteRunner.run(workspace, { name, runIds }, job));
  }
  if (origin.kind !== 'predicted')
    throw new UserError('refused', `"${original}" was imported, so it cannot be made again here.`);
  const trainings = { planned: 0 };
  const remakes = origin.models.map((source) => planModel(workspace, source, trainings, true));
  const abstaining = origin.models.map(({ abstain }) => abstain);
  return async (name, job) => {
    const models = [];
    for (const remake of remakes) models.push(await remake(name, job));
    const input = { name, models, datasetId, settings: origin.settings };
    return compared(await predictRun(workspace, input, job, { abstaining, tokenEdges: hasTokenEdges({ origin }) }));
  };
}

/** An earlier stage is trained again only when its checkpoint is gone. */
function planModel(
  workspace: Workspace,
  source: ModelSource & { digest?: string },
  trainings: { planned: number },
  isLast: boolean,
): Remake {
  if (source.kind !== 'workspace') {
    return async (_name, job) => {
      await requireSameFiles(workspace, source, job);
      return source.name;
    };
  }
  const model = getModel(workspace.db, source.id);
  if (!model) throw new UserError('not-found', `The model "${source.name}" has been deleted, and its record with it.`);
  // What Adapt made is more than a training, so its files are used.
  if ((!isLast || model.origin.fitted) && model.bytes > 0) return () => Promise.resolve(model.id);
  const { from, fromDigest, data, teaching, validation, alsoHeldOut, settings, stoppedAt } = model.origin;
  const datasetId = sameData(workspace, data);
  const validationId = validation ? sameData(workspace, validation) : undefined;
  const teacherRunId = teaching?.run.id;
  if (teaching && !readyItem(workspace.db, 'run', teaching.run.id)) {
    throw new UserError('not-found', `The run "${teaching.run.name}", which taught "${model.name}", has been deleted.`);
  }
  const evaluations = getCurves(workspace.db, model.id).evaluations.length;
  const stopAt = stoppedAt === undefined ? undefined : { step: stoppedAt, evaluations };
  const remakeStart = planModel(workspace, { ...from, digest: fromDigest }, trainings, false);
  const number = ++trainings.planned;
  return async (name, job) => {
    const start = await remakeStart(`${name} / earlier stage`, job);
    const input = {
      name: freeName(workspace, 'model', name),
      from: start,
      datasetId,
      validationId,
      alsoHeldOut,
      teacherRunId,
      settings,
    };
    return (await trainInJob(workspace, input, job, { number, stopAt })).id;
  };
}

function sameData({ db }: Workspace, { id, name, fingerprint }: DataUsed): number {
  const same = listDatasets(db).filter((dataset) => dataset.fingerprint === fingerprint);
  if (same.length > 0) return (same.find((dataset) => dataset.id === id) ?? same[0]).id;
  throw new UserError('not-found', `No dataset has the contents that "${name}" had. Import or make it again first.`);
}

export const recordHandlers: Handlers<typeof recordCalls> = {
  'runs.record': (workspace, { runId }) => recordOf(workspace, runId),
};

export const recordRunners: Runners<typeof recordJobs> = {
  rerun: {
    heavy: true,
    resumable: true,
    makes: ({ name }) => [{ kind: 'run', name }],
    check: (workspace, { runId }) => planRerun(workspace, runId),
    title: (workspace, { runId }) => `Run ${findItem(workspace, 'run', runId).name} again`,
    run: (workspace, { runId, name }, job) => planRerun(workspace, runId)(name, job),
  },
};
