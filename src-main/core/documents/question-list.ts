/** One list of questions, put to every passage of a set. */
import type { Dataset, NotedPassage } from '../../contract/datasets.ts';
import type { ParsedOf } from '../../contract/define.ts';
import { LIST_LIMITS, type documentJobs } from '../../contract/documents.ts';
import { UserError } from '../../contract/errors.ts';
import { settledScoring } from '../../domain/scoring.ts';
import { count, plural } from '../../present/wording.ts';
import { storedPassages } from '../../store/passages.ts';
import { createDataset } from '../datasets/create.ts';
import type { JobContext } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

export async function askEveryPassage(
  workspace: Workspace,
  { datasetId, name, questions: given }: ParsedOf<(typeof documentJobs)['passages.ask']>,
  job: JobContext,
): Promise<Dataset> {
  const parent = requireDataset(workspace, datasetId);
  const questions = [...new Set(given)];
  if (questions.length * parent.passages > LIST_LIMITS.pairs) {
    throw new UserError(
      'refused',
      `${plural(questions.length, 'question')} on ${plural(parent.passages, 'passage')} are past the limit of ${count(LIST_LIMITS.pairs)} in all. Ask fewer at a time.`,
    );
  }

  function* passages(): Generator<NotedPassage> {
    let done = 0;
    for (const { domain, source, text, fields } of storedPassages(workspace.db, datasetId)) {
      job.report({ phase: 'Putting the questions', done: done++, total: parent.passages, unit: 'passages' });
      yield {
        domain,
        title: source,
        text,
        questions: questions.map((question, i) => ({
          key: `p${done}-q${i + 1}`,
          text: question,
          state: 'unlabelled',
          answers: [],
          spans: [],
          meta: { ...fields, source },
        })),
      };
    }
  }
  const summary = `${plural(questions.length, 'question')} put to every passage of ${parent.name}`;
  const origin = { kind: 'question-list' as const, summary, questions };
  // Most passages answer few of the questions, so "no answer" is a fair one.
  const scoring = settledScoring(parent.scoring, true);
  return createDataset(workspace, { name, origin, parentId: datasetId, scoring }, passages(), job);
}
