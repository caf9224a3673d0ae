/** Makes runs of files of predictions, and of the columns of a dataset's table that hold models' answers. */
import { basename, resolve } from 'node:path';
import type { ImportedDataset, ImportedPredictions, InputFile } from '../../contract/datasets.ts';
import { AnswerPlacer } from '../../domain/place-answer.ts';
import { remember } from '../../domain/remember.ts';
import type { RunPrediction } from '../../domain/types.ts';
import { countingOf, SPANS_SAMPLED, type BareSpan } from '../../formats/offset-counting.ts';
import type { GivenPrediction, PredictionFile } from '../../formats/predictions/given.ts';
import { isBareSpan, needsPassage, settlePrediction } from '../../formats/predictions/settle.ts';
import { take } from '../../formats/take.ts';
import type { Db } from '../../store/database.ts';
import { questionByKey, questionKeys } from '../../store/dataset-questions.ts';
import { passageText } from '../../store/facts.ts';
import { importDataset, openDatasetFiles, type DatasetImport } from '../datasets/import.ts';
import { countMatches, textMatcher } from '../datasets/matching.ts';
import type { JobContext } from '../jobs/runner.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { rememberImport } from '../workspace/imported-files.ts';
import { findItem, freeName, together } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createRun } from './create.ts';

const IDS_NAMED = 300;
const REPORT_EVERY = 200;
const ROWS_SAMPLED = 1000;
const CHARACTERS_KEPT = 3e6;
const QUESTION_QUOTED = 60;

interface RunImport {
  name: string;
  datasetId: number;
  files: PredictionFile[];
  /** The files are the dataset's own, in which a question's further golds may take rows with no model's answer. */
  isSheet?: boolean;
}

/** Gives a function that finds a prediction's key. One that the dataset lacks is named by its id or its question. */
async function keyFinder(
  db: Db,
  datasetId: number,
  { columns }: PredictionFile,
  sample: GivenPrediction[],
  job: JobContext,
): Promise<{ by: ImportedPredictions['matchedBy']; keyOf(prediction: GivenPrediction): Promise<string> }> {
  const { by } = columns?.question ? countMatches(db, datasetId, sample) : { by: 'id' as const };
  let byText: Awaited<ReturnType<typeof textMatcher>> | undefined;
  return {
    by,
    async keyOf(prediction) {
      if (by === 'id' && prediction.key !== undefined) return prediction.key;
      byText ??= await textMatcher(db, datasetId, Boolean(columns?.passage), job);
      return byText(prediction) ?? `“${prediction.question?.slice(0, QUESTION_QUOTED)}” (${prediction.where})`;
    },
  };
}

async function storeRun(
  workspace: Workspace,
  { name, datasetId, files, isSheet }: RunImport,
  job: JobContext,
): Promise<ImportedPredictions> {
  const { db } = workspace;
  const placerOn = remember(
    (passageId: number) => new AnswerPlacer(passageText(db, passageId)),
    CHARACTERS_KEPT,
    ({ passage }) => passage.length,
  );
  const placerOf = (key: string): AnswerPlacer | undefined => {
    const question = questionByKey(db, datasetId, key);
    return question && placerOn(question.passageId);
  };
  const keys: string[] = [];
  const answered = new Set<string>();
  let matchedBy: ImportedPredictions['matchedBy'] = 'id';

  async function* predictionsOf(file: PredictionFile): AsyncGenerator<RunPrediction> {
    const { source } = file;
    const sample = file.columns ? await take(file.predictions(), ROWS_SAMPLED) : [];
    const spans: BareSpan[] = [];
    const sampler = await keyFinder(db, datasetId, file, sample, job);
    for (const given of sample) {
      const [best] = given.candidates;
      const passage = best && isBareSpan(best) && placerOf(await sampler.keyOf(given))?.passage;
      if (passage && spans.push({ passage, start: best.start, end: best.end }) === SPANS_SAMPLED) break;
    }
    const counting = countingOf(spans, source);
    // A matcher gives each of several like questions once, so the sample's is used up.
    const { by, keyOf } = spans.length > 0 ? await keyFinder(db, datasetId, file, sample, job) : sampler;
    matchedBy = by;
    let found = 0;
    const before = keys.length;
    for await (const given of file.predictions()) {
      const key = by === 'id' && given.key !== undefined ? given.key : await keyOf(given);
      const prediction = settlePrediction(
        key,
        given,
        needsPassage(given) ? placerOf(key) : undefined,
        counting,
        source,
      );
      if (by === 'id' || questionByKey(db, datasetId, key)) found++;
      if (isSheet && answered.has(key) && prediction.text === '') continue;
      if (isSheet) answered.add(key);
      if (keys.push(key) % REPORT_EVERY === 1)
        job.report({ phase: 'Reading', done: source.position, total: source.size, unit: 'bytes' });
      yield prediction;
    }
    if (keys.length === before) throw source.error('holds no prediction');
    if (found === 0) {
      const dataset = findItem(workspace, 'dataset', datasetId).name;
      throw source.error(
        `has no ids, and none of its questions is one of "${dataset}", which may be the wrong dataset`,
      );
    }
  }
  async function* allPredictions(): AsyncGenerator<RunPrediction> {
    for (const file of files) yield* predictionsOf(file);
  }

  const [{ source, columns }] = files;
  const from = isSheet ? `the column "${columns?.answer}" of ${basename(source.path)}` : basename(source.path);
  const origin = { kind: 'import' as const, file: resolve(source.path), summary: `Imported from ${from}` };
  const predictions = files.length === 1 ? predictionsOf(files[0]) : allPredictions();
  const run = await createRun(workspace, { name, datasetId, origin }, predictions, job);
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
      const name = freeName(
        workspace,
        'run',
        `${dataset.name}-${header?.replace(/[^\p{L}\p{M}\p{N}_.]+/gu, '-').replace(/^-|-$/g, '')}`,
      );
      dataset.runs.push(await storeRun(workspace, { name, datasetId: dataset.id, files, isSheet: true }, job));
    }
    return dataset;
  });
}
