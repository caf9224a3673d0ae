import { basename, resolve } from 'node:path';
import type { ImportedPredictions, InputFile } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import type { Prediction } from '../../domain/types.ts';
import { withoutMarkers } from '../../formats/predictions/markers.ts';
import { writeFileAtomic } from '../../formats/write-file.ts';
import { readPredictions } from '../../store/answers.ts';
import { questionKeys } from '../../store/dataset-questions.ts';
import { datasetWriter } from '../../store/dataset-writer.ts';
import type { JobContext } from '../jobs/runner.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { exportTarget } from '../workspace/export-target.ts';
import { rememberImport } from '../workspace/imported-files.ts';
import { findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createRun } from './create.ts';

const IDS_NAMED = 300;
const REPORT_EVERY = 200;

export async function importPredictions(
  workspace: Workspace,
  { file, datasetId, name }: { file: InputFile; datasetId: number; name: string },
  job: JobContext,
): Promise<ImportedPredictions> {
  const [{ Source }, { openPredictions }] = await Promise.all([
    import('../../formats/source.ts'),
    import('../../formats/recognise/open.ts'),
  ]);
  const source = await Source.open(file.path, job.signal, file.encoding);
  const given = await openPredictions(source, file);
  rememberImport(workspace, [file.path], `the run "${name}"`);
  const { findQuestion } = datasetWriter(workspace.db, datasetId);
  const passageOf = (key: string): string | undefined => findQuestion(key)?.passage;
  const keys: string[] = [];
  async function* predictions(): AsyncGenerator<Prediction> {
    for await (const prediction of given) {
      if (keys.push(prediction.key) % REPORT_EVERY === 1)
        job.report({ phase: 'Reading', done: source.position, total: source.size, unit: 'bytes' });
      yield withoutMarkers(prediction, passageOf);
    }
    if (keys.length === 0) throw source.error('holds no prediction');
  }
  const origin = { kind: 'import' as const, file: resolve(file.path), summary: `Imported from ${basename(file.path)}` };
  const { id, answered, missing, unknown, em, f1 } = await createRun(
    workspace,
    { name, datasetId, origin },
    predictions(),
    job,
  );

  const allFit = missing === 0 && keys.length === answered;
  const known = new Set(allFit ? [] : questionKeys(workspace.db, datasetId));
  const seen = new Set<string>();
  const repeated = new Set<string>();
  // The run is made already, so this is not cancelled.
  if (!allFit) await forEachInTurns(keys, (key) => (seen.has(key) ? repeated : seen).add(key));
  const first = (ids: Set<string>): string[] => [...ids].slice(0, IDS_NAMED);
  return {
    ...{ id, name, answered, missing, unknown, repeated: repeated.size, em, f1 },
    missingIds: first(known.difference(seen)),
    unknownIds: first(seen.difference(known)),
    repeatedIds: first(repeated),
  };
}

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
  const answers: Prediction[] = [];
  await forEachInTurns(readPredictions(workspace.db, runId, { nbest: false }), (answer) => answers.push(answer), job);
  await writeFileAtomic(
    exportTarget(workspace, file),
    extension === 'csv' ? submissionCsv(answers) : predictionsJson(answers),
    job.signal,
  );
  return { file: resolve(file), answered: answers.length };
}
