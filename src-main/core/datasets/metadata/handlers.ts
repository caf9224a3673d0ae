import { basename } from 'node:path';
import { UserError } from '../../../contract/errors.ts';
import type { metadataCalls, metadataJobs } from '../../../contract/metadata.ts';
import { countValues, hideField, metaFields } from '../../../store/metadata.ts';
import type { Handlers } from '../../jobs/define.ts';
import type { Runners } from '../../jobs/runner.ts';
import { requireDataset } from '../../workspace/items.ts';
import { discardFields } from './discard.ts';

export const metadataHandlers: Handlers<typeof metadataCalls> = {
  'metadata.fields': (workspace, { datasetId }) =>
    metaFields(workspace.db, requireDataset(workspace, datasetId).id).map((stored) => {
      const { id: _id, ...field } = stored;
      return { ...field, questions: countValues(workspace.db, stored) };
    }),

  'metadata.preview': async (workspace, { datasetId, file }) =>
    (await import('./join.ts')).previewMetadata(workspace, datasetId, file),

  async 'metadata.remove'(workspace, { datasetId, name }) {
    const id = workspace.write('dataset', () => {
      const dataset = requireDataset(workspace, datasetId);
      const field = metaFields(workspace.db, datasetId).find((each) => each.name === name);
      if (!field) throw new UserError('not-found', `"${dataset.name}" has no metadata field named "${name}".`);
      hideField(workspace.db, field.id, workspace.owner.id);
      return field.id;
    });
    await discardFields(workspace, [id]);
  },
};

export const metadataRunners: Runners<typeof metadataJobs> = {
  'metadata.import': {
    heavy: false,
    title: (workspace, { datasetId, file }) =>
      `Join ${basename(file.path)} to ${requireDataset(workspace, datasetId).name}`,
    run: async (workspace, input, job) => (await import('./join.ts')).joinMetadata(workspace, input, job),
  },
};
