/** Makes runs of files of predictions, and of the columns of a dataset's table that hold models' answers. */
import { basename, resolve } from 'node:path';
import type { ImportedDataset, ImportedPredictions, InputFile } from '../../contract/datasets.ts';
import type { RunPrediction } from '../../domain/types.ts';
import type { PredictionFile } from '../../formats/predictions/given.ts';
import type { Db } from '../../store/database.ts';
import { questionKeys } from '../../store/dataset-questions.ts';
import { importDataset, openDatasetFiles, type DatasetImport } from '../datasets/import.ts';
import type { JobContext } from '../jobs/runner.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { rememberImport } from '../workspace/imported-files.ts';
import { findItem, freeName, together } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createRun } from './create.ts';
import { matchFile } from './matched-file.ts';

const IDS_NAMED = 300;

interface RunImport {
  name: string;
  datasetId: number;
  files: PredictionFile[];
  /** The files are the dataset's own, in which a question's further golds may take rows with no model's answer. */
  isSheet?: boolean;
}

async function storeRun(
  workspace: Workspace,
  { name, datasetId, files, isSheet }: RunImport,
  job: JobContext,
): Promise<ImportedPredictions> {
  const { db } = workspace;
  const dataset = findItem(workspace, 'dataset', datasetId);
  const matched = await Array.fromAsync(files, (file) => matchFile(db, dataset, file, job));
  const keys: string[] = [];
  async function* predictions(): AsyncGenerator<RunPrediction> {
    const seen = new Set<string>();
    for (const file of matched) {
      for await (const prediction of file.predictions()) {
        if (isSheet && prediction.text === '' && seen.has(prediction.key)) continue;
        if (isSheet) seen.add(prediction.key);
        keys.push(prediction.key);
        yield prediction;
      }
    }
  }

  const [{ by: matchedBy }] = matched;
  const [{ source, columns }] = files;
  const from = isSheet ? `the column "${columns?.answer}" of ${basename(source.path)}` : basename(source.path);
  const origin = { kind: 'import' as const, file: resolve(source.path), summary: `Imported from ${from}` };
  const run = await createRun(workspace, { name, datasetId, origin }, predictions(), job);
  const { id, missing, unknown, em, f1, contains, notSpans, reworded } = run;
  const scores = { em, f1, contains, notSpans, reworded };
  const counts = { answered: run.answered, missing, unknown };
  return { id, name, ...counts, ...scores, matchedBy, columns, ...(await idProblems(db, datasetId, keys, counts)) };
}

async function idProblems(
  db: Db,
  datasetId: number,
  keys: string[],
  { answered, missing }: { answered: number; missing: number },
): Promise<Pick<ImportedPredictions, 'repeated' | 'missingIds' | 'unknownIds' | 'repeatedIds'>> {
  const allFit = missing === 0 && keys.length === answered;
  const known = new Set(allFit ? [] : questionKeys(db, datasetId));
  const seen = new Set<string>();
  const repeated = new Set<string>();
  // The run is made already, so this is not cancelled.
  if (!allFit) await forEachInTurns(keys, (key) => (seen.has(key) ? repeated : seen).add(key));
  const first = (ids: Set<string>): string[] => [...ids].slice(0, IDS_NAMED);
  return {
    repeated: repeated.size,
    missingIds: first(known.difference(seen)),
    unknownIds: first(seen.difference(known)),
    repeatedIds: first(repeated),
  };
}

export async function importPredictions(
  workspace: Workspace,
  { file, datasetId, name }: { file: InputFile; datasetId: number; name: string },
  job: JobContext,
): Promise<ImportedPredictions> {
  const [{ Source }, { openPredictions }] = await Promise.all([
    import('../../formats/source.ts'),
    import('../../formats/recognise/open.ts'),
  ]);
  const opened = await openPredictions(await Source.open(file.path, job.signal, file.encoding), file);
  rememberImport(workspace, [file.path], `the run "${name}"`);
  return storeRun(workspace, { name, datasetId, files: [opened] }, job);
}

const hyphenated = (header: string): string => header.replace(/[^\p{L}\p{M}\p{N}_.]+/gu, '-').replace(/^-|-$/g, '');

/** The dataset and its runs appear together or not at all. Columns of one name, in several files, make one run. */
export async function importDatasetWithRuns(
  workspace: Workspace,
  input: DatasetImport,
  job: JobContext,
): Promise<ImportedDataset> {
  const opened = await openDatasetFiles(input, job);
  const byHeader = Map.groupBy(
    opened.flatMap(({ runs }) => runs),
    ({ columns }) => columns?.answer,
  );
  return together(workspace, async () => {
    const dataset = await importDataset(workspace, input, job, opened);
    for (const [header, files] of byHeader) {
      const name = freeName(workspace, 'run', `${dataset.name}-${hyphenated(header!)}`);
      dataset.runs.push(await storeRun(workspace, { name, datasetId: dataset.id, files, isSheet: true }, job));
    }
    return dataset;
  });
}
