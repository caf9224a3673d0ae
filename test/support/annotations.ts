import { addExample, goldIn } from './runs.ts';
import { openCore } from './workspace.ts';

export const spanOf = (passage, text) => goldIn(passage, text).spans[0];

/** The example dataset in a new workspace, with short ways to ask about its questions by key. */
export async function annotatedExample(core = openCore()) {
  const { dataset, runIds } = await addExample(core);
  const idOf = (key) => core.call('annotations.find', { datasetId: dataset.id, key });
  return {
    core,
    dataset,
    runIds,
    idOf,
    on: async (key, name, input = {}) => core.call(`annotations.${name}`, { questionId: await idOf(key), ...input }),
    detail: async (key, selection = {}) =>
      core.call('questions.detail', { selection: { runIds, ...selection }, id: await idOf(key) }),
    keys: async (query, selection = {}) =>
      (await core.call('questions.list', { selection: { runIds, query, ...selection } })).rows.map(({ key }) => key),
  };
}
