import type { DatasetOrigin, Dataset, NotedPassage } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { mergeGold } from '../../domain/gold.ts';
import type { Scoring } from '../../domain/types.ts';
import { transaction } from '../../store/database.ts';
import { recountDataset } from '../../store/dataset-counts.ts';
import { datasetWriter } from '../../store/dataset-writer.ts';
import * as datasets from '../../store/datasets.ts';
import { batches } from '../jobs/batches.ts';
import type { JobContext } from '../jobs/runner.ts';
import { traceDataset } from '../lineage/families.ts';
import { takeSteps } from '../lineage/steps.ts';
import { requireDataset, buildItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { indexDataset } from './facts.ts';
import { Survey } from './survey.ts';
/**
 * Random ids make each commit rewrite most pages of their index. So that this does not take time in the square of
 * a dataset's size, each written batch is a little larger than the last, up to this many times the first.
 */
const MOST_GROWTH = 8;

export interface NewDataset {
  name: string;
  origin: DatasetOrigin;
  parentId?: number | null;
  /**
   * The parent's unless given; one unanswerable question makes it SQuAD 2.0's. It is read after the
   * passages, since a file may state its version last.
   */
  scoring?: Scoring;
  /** Runs in each batch's transaction, once its questions are stored. */
  onBatch?(datasetId: number, passages: NotedPassage[]): void;
}

type Passages = Iterable<NotedPassage> | AsyncIterable<NotedPassage>;

/**
 * Stores a dataset, whole or not at all, in bounded memory. A passage that comes again in the same domain is
 * stored once. So is a question whose key comes again, with the answers of both; a key with two different
 * questions or passages is refused.
 */
export async function createDataset(
  workspace: Workspace,
  wanted: NewDataset,
  passages: Passages,
  job: JobContext,
): Promise<Dataset> {
  const { db } = workspace;
  const { name, origin, parentId = null } = wanted;
  const insert = (): number => datasets.insertDataset(db, name, origin, parentId);
  const id = await buildItem(workspace, 'dataset', name, insert, async (id) => {
    const write = batchWriter(workspace, id);
    let total = 0;
    for await (const batch of batches(passages, job, MOST_GROWTH)) {
      transaction(db, () => {
        total += write(batch);
        wanted.onBatch?.(id, batch);
      });
    }
    if (total === 0) throw new UserError('bad-input', `"${name}" would hold no question.`);

    // Repeated ids and passages make what was stored differ from what came in.
    const survey = new Survey();
    for await (const batch of batches(datasets.readNotedPassages(db, id), job)) {
      for (const passage of batch) survey.add(passage);
      job.report({ phase: 'Checking', done: survey.questions, total, unit: 'questions' });
    }
    const inherited = parentId === null ? undefined : datasets.getDataset(db, parentId)?.scoring;
    const facts = survey.finish(wanted.scoring ?? inherited ?? 'squad1');
    transaction(db, () => datasets.describeDataset(db, id, facts));
    await takeSteps(traceDataset(db, id, facts.contents.generated > 0), job.signal);
    await indexDataset(db, id, job);
    return id;
  });
  return requireDataset(workspace, id);
}

/** Gives a function that writes a batch and tells how many questions were new. */
function batchWriter({ db }: Workspace, datasetId: number): (batch: NotedPassage[]) => number {
  const writer = datasetWriter(db, datasetId);
  const files: { name: string; firstQuestionId: number }[] = [];
  return (batch) => {
    let added = 0;
    for (const passage of batch) {
      const file = passage.file ?? passage.domain;
      let passageId: number | undefined;
      for (const question of passage.questions) {
        const earlier = writer.findQuestion(question.key);
        if (!earlier) {
          passageId ??= writer.addPassage(passage);
          const id = writer.addQuestion(passageId, passage.domain, question);
          if (files.at(-1)?.name !== file) files.push({ name: file, firstQuestionId: id });
          added++;
        } else if (earlier.question.text === question.text && earlier.passage === passage.text) {
          writer.replaceGold(earlier.id, mergeGold(earlier.question, question));
        } else {
          const what = earlier.question.text === question.text ? 'passages' : 'questions';
          const other = files.findLast(({ firstQuestionId }) => firstQuestionId <= earlier.id)?.name;
          const where = other === file ? `in ${file}` : `one in ${other} and one in ${file}`;
          throw new UserError(
            'bad-input',
            `The id "${question.key}" belongs to two different ${what}, ${where}. Give each question its own id.`,
          );
        }
      }
    }
    return added;
  };
}

/** Brings a dataset's counts and fingerprint up to date, after a question was added to a small one or changed. */
export function resurveyDataset(
  workspace: Workspace,
  id: number,
  scoring = requireDataset(workspace, id).scoring,
): void {
  const survey = new Survey();
  for (const passage of datasets.readNotedPassages(workspace.db, id)) survey.add(passage);
  datasets.describeDataset(workspace.db, id, survey.finish(scoring));
  recountDataset(workspace.db, id);
}
