import { resolve } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import type { RunPrediction } from '../../domain/types.ts';
import { writeFileAtomic } from '../../formats/write-file.ts';
import { readPredictions } from '../../store/answers.ts';
import type { JobContext } from '../jobs/runner.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { exportTarget } from '../workspace/export-target.ts';
import { findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

export async function exportPredictions(
  workspace: Workspace,
  { runId, file }: { runId: number; file: string },
  job: JobContext,
): Promise<{ file: string; answered: number }> {
  const extension = /\.(csv|json)$/i.exec(file)?.[1].toLowerCase();
  if (!extension)
    throw new UserError('usage', `Name the file .csv, for the submission format, or .json, for {id: text}: ${file}`);
  findItem(workspace, 'run', runId);
  const { predictionsJson, submissionCsv } = await import('../../formats/predictions/write.ts');
  const answers: RunPrediction[] = [];
  await forEachInTurns(readPredictions(workspace.db, runId, { nbest: false }), (answer) => answers.push(answer), job);
  await writeFileAtomic(
    exportTarget(workspace, file),
    extension === 'csv' ? submissionCsv(answers) : predictionsJson(answers),
    job.signal,
  );
  return { file: resolve(file), answered: answers.length };
}
