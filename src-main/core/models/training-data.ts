/** Which questions a training sees, and the notes that tell the user about those it does not. */
import type { Dataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import type { DataUsed } from '../../contract/models.ts';
import type { Question } from '../../domain/types.ts';
import { describeLeaks, nameKeys } from '../../present/lineage.ts';
import { plural } from '../../present/wording.ts';
import { readPassages } from '../../store/datasets.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { checkLeaks } from '../lineage/leaks.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { spoolPassages, type Spool } from './spool.ts';

export const SPOOL_FILES = { training: 'training', validation: 'validation' };

type Prepared = Spool & { used: DataUsed; dataset: Dataset; hasUnanswerable: boolean };

interface Wanted {
  datasetId: number;
  validationId?: number;
  alsoHeldOut?: number[];
}

export interface TrainingData {
  data: Prepared;
  validation: Prepared | null;
  notes: string[];
}

export async function prepareTrainingData(
  workspace: Workspace,
  { datasetId, validationId, alsoHeldOut = [] }: Wanted,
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
  );
  if (spanless.length > 0) {
    notes.push(
      `Left out ${plural(spanless.length, 'question')} whose answer has no place in the passage: ${nameKeys(spanless)}.`,
    );
  }
  if (unlabelled > 0) notes.push(`Left out ${plural(unlabelled, 'unlabelled question')}.`);
  if (data.questions === 0) {
    throw new UserError('refused', [`"${data.dataset.name}" has no question to train on.`, ...notes].join(' '));
  }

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
  return { data, validation, notes };
}

async function prepare(
  workspace: Workspace,
  id: number,
  target: { folder: string; file: string },
  job: JobContext,
  keep: (question: Question) => boolean,
): Promise<Prepared> {
  const dataset = requireDataset(workspace, id);
  const { passages, corrections } = editedDataset(workspace, id, {
    edits: job.editsOf?.(id),
    passages: readPassages(workspace.db, id),
  });
  let corrected = 0;
  let hasUnanswerable = false;
  const spool = await spoolPassages(passages, { ...target, total: dataset.questions }, job, (question) => {
    const kept = keep(question);
    if (kept && corrections.has(question.key)) corrected++;
    if (kept && question.state === 'unanswerable') hasUnanswerable = true;
    return kept;
  });
  const { name, fingerprint } = dataset;
  return { ...spool, dataset, hasUnanswerable, used: { id, name, fingerprint, questions: spool.questions, corrected } };
}
