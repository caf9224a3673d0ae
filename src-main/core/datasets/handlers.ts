import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { datasetCalls, datasetJobs, QuestionFilter } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { readCorrections } from '../../store/corrections.ts';
import * as questions from '../../store/dataset-questions.ts';
import { listDatasets } from '../../store/datasets.ts';
import { correctedGold } from '../../store/facts.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { catalogueEntries, fetchCatalogue } from './catalogue.ts';
import { exportDataset } from './export.ts';
import { importDataset } from './import.ts';
import { checkSplitNames, splitDataset } from './split.ts';

/** Searches ids, questions, answers and passages, ignoring letter case in any script. */
async function findQuestions({ db }: Workspace, filter: QuestionFilter): Promise<number[]> {
  const wanted = filter.search.trim().toLowerCase();
  const passageText = questions.passageTextReader(db);
  let passage = { id: 0, matches: false };
  const ids: number[] = [];
  for (const page of questions.filteredQuestions(db, filter)) {
    for (const { id, passageId, words } of page) {
      if (wanted && passage.id !== passageId)
        passage = { id: passageId, matches: passageText(passageId).toLowerCase().includes(wanted) };
      if (passage.matches || words.toLowerCase().includes(wanted)) ids.push(id);
    }
    await setImmediate();
  }
  return ids;
}

export const datasetHandlers: Handlers<typeof datasetCalls> = {
  'datasets.list': ({ db }) => listDatasets(db),
  'datasets.get': (workspace, { id }) => requireDataset(workspace, id),
  'datasets.find': findQuestions,
  'datasets.questions': ({ db }, { ids }) => questions.questionSummaries(db, ids),
  'datasets.question': ({ db }, { id }) => {
    const found = questions.questionWithPassage(db, id);
    if (!found) throw new UserError('not-found', 'That question is no longer in the workspace.');
    const gold = correctedGold(db, id);
    return { id, ...found, question: { ...found.question, ...gold }, corrected: gold !== undefined };
  },
  'datasets.corrections': ({ db }, { id }) => readCorrections(db, id).size,
  'datasets.preview': async (workspace, { files }) => {
    const { previewFile } = await import('./preview.ts');
    return Array.fromAsync(files, (file) => previewFile(workspace, file));
  },
};

export const datasetRunners: Runners<typeof datasetJobs> = {
  'datasets.import': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    title: (_workspace, { name }) => `Import ${name}`,
    run: importDataset,
  },
  'datasets.fetch': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    check: (_workspace, { keys }) => catalogueEntries(keys),
    title: (_workspace, { name }) => `Download ${name}`,
    run: fetchCatalogue,
  },
  'datasets.export': {
    heavy: false,
    title: (workspace, { datasetId, file }) =>
      `Export ${requireDataset(workspace, datasetId).name} to ${basename(file)}`,
    run: exportDataset,
  },
  'datasets.split': {
    heavy: false,
    makes: ({ names }) => names.map((name) => ({ kind: 'dataset', name })),
    check: (workspace, { names }) => checkSplitNames(workspace, names),
    title: (workspace, { datasetId }) => `Split ${requireDataset(workspace, datasetId).name}`,
    run: splitDataset,
  },
};
