import type { documentCalls, documentJobs } from '../../contract/documents.ts';
import { writingTarget } from '../annotations/written-sets.ts';
import type { Handlers } from '../jobs/define.ts';
import type { Runners } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import { listPassages, questionsOnPassage } from './passages.ts';
import { askEveryPassage } from './question-list.ts';

export const documentHandlers: Handlers<typeof documentCalls> = {
  async 'documents.recognise'(_workspace, { paths }) {
    const { areDocuments } = await import('../../formats/documents/recognise.ts');
    return areDocuments(paths);
  },
  'documents.preview': async (workspace, input) => (await import('./import.ts')).previewDocuments(workspace, input),
  'passages.list': listPassages,
  'passages.questions': (workspace, { datasetId, text }) => ({
    text,
    questions: questionsOnPassage(workspace, datasetId, text),
  }),
  'passages.target': (workspace, { datasetId }) => writingTarget(workspace, requireDataset(workspace, datasetId)),
};

export const documentRunners: Runners<typeof documentJobs> = {
  'documents.import': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    title: (_workspace, { name }) => `Import ${name}`,
    run: async (workspace, input, job) => (await import('./import.ts')).importDocuments(workspace, input, job),
  },
  'passages.ask': {
    heavy: false,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    title: (workspace, { datasetId }) => `Put questions to ${requireDataset(workspace, datasetId).name}`,
    run: askEveryPassage,
  },
};
