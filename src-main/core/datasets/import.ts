import { resolve } from 'node:path';
import type { DatasetOrigin, ImportedDataset, InputFile, NotedPassage } from '../../contract/datasets.ts';
import type { BlankState } from '../../contract/formats.ts';
import { isSquad } from '../../domain/scoring.ts';
import type { Scoring } from '../../domain/types.ts';
import type { OpenDataset } from '../../formats/recognise/open.ts';
import type { JobContext } from '../jobs/runner.ts';
import { rememberImport } from '../workspace/imported-files.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createDataset } from './create.ts';
import { domainNames } from './file-names.ts';

export interface DatasetImport {
  name: string;
  /** A file's domain is named after it unless given. */
  files: (InputFile & { domain?: string })[];
  origin?: DatasetOrigin;
  scoring?: Scoring;
}

const distinctFiles = ({ files }: DatasetImport): DatasetImport['files'] => [
  ...new Map(files.map((file) => [resolve(file.path), file])).values(),
];

/** All are recognised first, so that a wrong last file does not wait for a long first one. */
export async function openDatasetFiles(input: DatasetImport, { signal }: JobContext): Promise<OpenDataset[]> {
  const [{ Source }, { openDatasetFile }] = await Promise.all([
    import('../../formats/source.ts'),
    import('../../formats/recognise/open.ts'),
  ]);
  return Array.fromAsync(distinctFiles(input), async (file) => {
    try {
      return await openDatasetFile(await Source.open(file.path, signal, file.encoding), file);
    } catch (error) {
      throw await (await import('../../formats/documents/recognise.ts')).pointToDocuments(file.path, error);
    }
  });
}

/** Reads files of any format as one dataset, as a stream. `known` is what `openDatasetFiles` gave. */
export async function importDataset(
  workspace: Workspace,
  input: DatasetImport,
  job: JobContext,
  known?: OpenDataset[],
): Promise<ImportedDataset> {
  const opened = known ?? (await openDatasetFiles(input, job));
  const inputs = distinctFiles(input);
  const domains = domainNames(inputs.map(({ path }) => path));
  const files = opened.map(({ source, format, columns, unusedColumns }) => ({
    path: resolve(source.path),
    bytes: source.size,
    format,
    columns,
    unusedColumns,
  }));
  rememberImport(
    workspace,
    files.map(({ path }) => path),
    `the dataset "${input.name}"`,
  );

  async function* passages(): AsyncGenerator<NotedPassage> {
    const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
    let before = 0;
    for (const [i, file] of opened.entries()) {
      for await (const passage of file.passages(inputs[i].domain ?? domains[i])) {
        job.report({ phase: 'Importing', done: before + file.source.position, total, unit: 'bytes' });
        yield passage;
      }
      before += file.source.size;
    }
  }
  const wanted = {
    name: input.name,
    origin: input.origin ?? { kind: 'import' as const, files },
    get scoring(): Scoring | undefined {
      // Most files say "version 1.1" whatever their language, so only other rules count as chosen.
      const [stated, ...others] = new Set(opened.map(({ scoring }) => scoring));
      return input.scoring ?? (stated && others.length === 0 && !isSquad(stated) ? stated : undefined);
    },
    get squadVersion(): 'squad1' | 'squad2' {
      return opened.some(({ scoring }) => scoring === 'squad2') ? 'squad2' : 'squad1';
    },
  };
  const dataset = await createDataset(workspace, wanted, passages(), job);
  const blanksAs = (state: BlankState): number => opened.reduce((sum, { blanks }) => sum + blanks[state], 0);
  return {
    ...dataset,
    files,
    runs: [],
    blanks: { unlabelled: blanksAs('unlabelled'), unanswerable: blanksAs('unanswerable') },
  };
}
