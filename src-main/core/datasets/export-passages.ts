import { PASSAGE_FORMATS } from '../../contract/documents.ts';
import type { Dataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { DATASET_FORMATS, type DatasetFormat } from '../../contract/formats.ts';
import type { Passage } from '../../domain/types.ts';
import { writeDatasetFile, writePacked } from '../../formats/datasets/write.ts';
import { passageRows } from '../../formats/documents/write.ts';
import type { ExportPath } from '../../formats/write-file.ts';
import { storedPassages, type StoredPassage } from '../../store/passages.ts';
import type { JobContext } from '../jobs/runner.ts';
import { Turn } from '../jobs/turns.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Writes a set of passages. The formats of datasets have a row for each question, and so would be empty. */
export async function exportPassages(
  workspace: Workspace,
  { id, name, origin, scoring, passages: total }: Dataset,
  { path, format: wanted }: { path: ExportPath; format: DatasetFormat },
  job: JobContext,
): Promise<void> {
  const format = PASSAGE_FORMATS.find((each) => each === wanted);
  if (!format) {
    const problem = `"${name}" holds passages but no questions, so it cannot be written as ${DATASET_FORMATS[wanted].label}`;
    throw new UserError('refused', `${problem}. Choose one of: ${PASSAGE_FORMATS.join(', ')}.`);
  }
  async function* passages(): AsyncGenerator<StoredPassage & Passage> {
    const turn = new Turn(job);
    let done = 0;
    for (const passage of storedPassages(workspace.db, id)) {
      job.report({ phase: 'Exporting', done: done++, total, unit: 'passages' });
      yield { ...passage, title: passage.source, questions: [] };
      if (turn.isOver) await turn.next();
    }
    requireDataset(workspace, id);
  }
  if (format === 'squad')
    return writeDatasetFile(path, format, { name, scoring, metadata: [], passages: passages() }, job.signal);
  await writePacked(
    path,
    passageRows(format, passages(), origin.kind === 'documents' ? origin.fields : []),
    job.signal,
  );
}
