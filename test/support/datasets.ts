import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readNotedPassages } from '../../src-main/store/datasets.ts';
import { openCore, tempFolder } from './workspace.ts';

/** A SQuAD question; each answer is `[text, start]`. */
export const qa = (id, question, ...answers) => ({
  id,
  question,
  answers: answers.map(([text, answer_start]) => ({ text, answer_start })),
});

/** A SQuAD file; each paragraph is `[context, ...questions]`. */
export const squad = (...paragraphs) => ({
  version: '1.1',
  data: [{ title: 'Notes', paragraphs: paragraphs.map(([context, ...qas]) => ({ context, qas })) }],
});

export const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A workspace, with short ways to put files into it and to read back what it holds. */
export function datasetBench() {
  const core = openCore();
  const folder = tempFolder();
  let made = 0;
  const file = (content, name = `file-${++made}`) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path;
  };
  const passages = (id) => [...readNotedPassages(core.workspace.db, id)];
  const importFiles = async (...files) => {
    const dataset = await core.run('datasets.import', { files, name: `dataset-${++made}` });
    const all = passages(dataset.id).flatMap(({ text, domain, questions }) =>
      questions.map((question) => {
        const marked = question.spans.map(({ start, end }) => text.slice(start, end));
        return { ...question, passage: text, domain, marked };
      }),
    );
    return { ...dataset, all };
  };
  return {
    core,
    folder,
    file,
    passages,
    importFiles,
    importContent: (content, options = {}) => importFiles({ path: file(content), ...options }),
    importRun: (datasetId, content) =>
      core.run('predictions.import', { file: file(content), datasetId, name: `run-${++made}` }),
    async exportDataset(datasetId, format, name = `export-${++made}`, options = {}) {
      return (await core.run('datasets.export', { datasetId, format, file: join(folder, name), ...options })).file;
    },
  };
}
