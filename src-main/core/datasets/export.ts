import { resolve } from 'node:path';
import type { datasetJobs } from '../../contract/datasets.ts';
import type { OutputOf, ParsedOf } from '../../contract/define.ts';
import type { DatasetFormat } from '../../contract/formats.ts';
import { settledScoring } from '../../domain/scoring.ts';
import type { Passage } from '../../domain/types.ts';
import { batches } from '../jobs/batches.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { exportTarget } from '../workspace/export-target.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

type Export = (typeof datasetJobs)['datasets.export'];

/** SQuAD, unless the extension promises what SQuAD is not. */
function formatOf(file: string): DatasetFormat {
  const extension = /\.(jsonl|parquet|csv|tsv|xlsx)(\.gz)?$/i.exec(file)?.[1];
  return (extension?.toLowerCase() as DatasetFormat | undefined) ?? 'squad';
}

export async function exportDataset(
  workspace: Workspace,
  input: ParsedOf<Export>,
  job: JobContext,
): Promise<OutputOf<Export>> {
  const { writeDatasetFile } = await import('../../formats/datasets/write.ts');
  const { datasetId, file, format = formatOf(file), gold } = input;
  const dataset = requireDataset(workspace, datasetId);
  if (dataset.questions === 0) {
    const { exportPassages } = await import('./export-passages.ts');
    await exportPassages(workspace, dataset, { path: exportTarget(workspace, file), format }, job);
    return { file: resolve(file), format, questions: 0, corrected: 0 };
  }
  const edited = editedDataset(workspace, datasetId, { gold });
  let questions = 0;
  async function* passages(): AsyncGenerator<Passage> {
    for await (const batch of batches(edited.passages, job)) {
      yield* batch;
      for (const passage of batch) questions += passage.questions.length;
      job.report({ phase: 'Exporting', done: questions, total: dataset.questions, unit: 'questions' });
    }
    // Had it been removed meanwhile, the passages would just have stopped coming.
    requireDataset(workspace, datasetId);
  }
  const gainsUnanswerable = edited.corrections.values().some(({ state }) => state === 'unanswerable');
  const hasUnanswerable = gainsUnanswerable || dataset.unanswerable > 0;
  const scoring = settledScoring(dataset.scoring, hasUnanswerable);
  await writeDatasetFile(
    exportTarget(workspace, file),
    format,
    { name: dataset.name, scoring, hasUnanswerable, metadata: dataset.metadata, passages: passages() },
    job.signal,
  );
  return { file: resolve(file), format, questions, corrected: edited.corrections.size };
}
