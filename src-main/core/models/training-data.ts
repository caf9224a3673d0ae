/** Which questions a training sees, and the notes that tell the user about those it does not. */
import type { Dataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import type { DataUsed, Teaching } from '../../contract/models.ts';
import type { Passage, Question } from '../../domain/types.ts';
import { describeLeaks, nameKeys } from '../../present/lineage.ts';
import { plural } from '../../present/wording.ts';
import { readPassages } from '../../store/datasets.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { checkLeaks } from '../lineage/leaks.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { spoolPassages, type Spool } from './spool.ts';
import { Lessons } from './teaching.ts';

export const SPOOL_FILES = { training: 'training', validation: 'validation' };

type Prepared = Spool & { used: DataUsed; dataset: Dataset; hasUnanswerable: boolean };

interface Wanted {
  datasetId: number;
  validationId?: number;
  alsoHeldOut?: number[];
  teacherRunId?: number;
}

export interface TrainingData {
  data: Prepared;
  teaching?: Teaching;
  validation: Prepared | null;
  notes: string[];
}

export async function prepareTrainingData(
  workspace: Workspace,
  { datasetId, validationId, alsoHeldOut = [], teacherRunId }: Wanted,
  folder: string,
  job: JobContext,
): Promise<TrainingData> {
  const heldOut = new Set([...(validationId ? [validationId] : []), ...alsoHeldOut]);
  const leaks = [...heldOut].map((id) => ({ id, report: checkLeaks(workspace, datasetId, id) }));
  const leaked = new Set(leaks.flatMap(({ report }) => report.keys));
  const notes = leaks.flatMap(({ id, report }) =>
    describeLeaks(report).map((line) =>
      id === validationId ? line : `Against "${requireDataset(workspace, id).name}": ${line}`,
    ),
  );

  const lessons = teacherRunId === undefined ? undefined : new Lessons(workspace, teacherRunId, [...heldOut]);
  const spanless: string[] = [];
  let unlabelled = 0;
  const data = await prepare(
    workspace,
    datasetId,
    { folder, file: SPOOL_FILES.training },
    job,
    ({ key, state, spans }) => {
      if (leaked.has(key)) return false;
      if (state === 'unlabelled') unlabelled++;
      else if (state === 'answered' && spans.length === 0) spanless.push(key);
      return state === 'unanswerable' || (state === 'answered' && spans.length > 0);
    },
    lessons,
  );
  if (spanless.length > 0) {
    notes.push(
      `Left out ${plural(spanless.length, 'question')} whose answer has no place in the passage: ${nameKeys(spanless)}.`,
    );
  }
  if (unlabelled > 0 && !lessons) notes.push(`Left out ${plural(unlabelled, 'unlabelled question')}.`);
  if (data.used.questions === 0) {
    throw new UserError('refused', [`"${data.dataset.name}" has no question to train on.`, ...notes].join(' '));
  }

  const taught = lessons?.describe();
  notes.push(...(taught?.notes ?? []));

  const validation = validationId
    ? await prepare(
        workspace,
        validationId,
        { folder, file: SPOOL_FILES.validation },
        job,
        ({ state }) => state !== 'unlabelled',
      )
    : null;
  if (validation?.questions === 0) {
    throw new UserError(
      'refused',
      `"${validation.dataset.name}" has no gold answers, so it cannot be the validation set.`,
    );
  }
  for (const { used } of validation ? [data, validation] : [data]) {
    if (used.corrected > 0) notes.push(`Used your ${plural(used.corrected, 'corrected gold')} in "${used.name}".`);
  }
  return { data, teaching: taught?.teaching, validation, notes };
}

async function prepare(
  workspace: Workspace,
  id: number,
  target: { folder: string; file: string },
  job: JobContext,
  keep: (question: Question) => boolean,
  lessons?: Lessons,
): Promise<Prepared> {
  const dataset = requireDataset(workspace, id);
  const { passages, corrections } = editedDataset(workspace, id, {
    edits: job.editsOf?.(id),
    passages: readPassages(workspace.db, id),
  });
  const { name, fingerprint } = dataset;
  const used = { id, name, fingerprint, questions: 0, corrected: 0 };
  let hasUnanswerable = false;
  function* kept(): Generator<Passage> {
    for (const passage of passages) {
      const questions = passage.questions.filter(keep);
      used.questions += questions.length;
      used.corrected += questions.filter(({ key }) => corrections.has(key)).length;
      hasUnanswerable ||= questions.some(({ state }) => state === 'unanswerable');
      yield { ...passage, questions };
    }
  }
  const spool = await spoolPassages(lessons?.after(kept()) ?? kept(), { ...target, total: dataset.questions }, job);
  return { ...spool, dataset, used, hasUnanswerable: hasUnanswerable || lessons?.hasNoAnswer === true };
}
