import { once } from 'node:events';
import { join } from 'node:path';
import { createDataset } from '../../src-main/core/datasets/create.ts';
import { writeTinyModel } from './tiny-model.ts';
import { openCore, tempFolder } from './workspace.ts';

export const quietJob = (report = () => {}) => ({
  signal: new AbortController().signal,
  report,
  scratch: tempFolder(),
});

export function answered(key, text, passage, answer) {
  const start = passage.indexOf(answer);
  return { key, text, state: 'answered', answers: [answer], spans: [{ start, end: start + answer.length }] };
}

const FILLERS = ['old', 'new', 'city', 'river', 'name', 'year', 'first', 'most', 'two', 'three', 'one', 'made'];

/** Passages whose answer is always the digit among words, which a tiny model learns in a few dozen steps. */
export function digitPassages(prefix, count) {
  return Array.from({ length: count }, (_, n) => {
    const words = Array.from({ length: 7 }, (_, place) => FILLERS[(n * 5 + place * (1 + (n % 4))) % FILLERS.length]);
    const digit = String(n % 10);
    const text = `${prefix} ${words.toSpliced(n % 7, 0, digit).join(' ')}`;
    return { domain: 'digits', title: '', text, questions: [answered(`${prefix}${n}`, 'how many', text, digit)] };
  });
}

export async function addDataset(core, name, passages) {
  return (await createDataset(core.workspace, { name, origin: { kind: 'import', files: [] } }, passages, quietJob()))
    .id;
}

/** A workspace with the datasets `train` and `val`, and a tiny model's folder. */
export async function trainingWorkspace() {
  const core = openCore();
  return {
    core,
    from: await writeTinyModel(join(tempFolder(), 'tiny'), { config: { n_layers: 2 } }),
    datasetId: await addDataset(core, 'train', digitPassages('the', 30)),
    validationId: await addDataset(core, 'val', digitPassages('a', 20)),
  };
}

/** Waits until a job's training has reported this step. */
export async function reachStep(core, jobId, step) {
  for (;;) {
    const { state, progress, failure } = core.queue.get(jobId);
    if (state !== 'queued' && state !== 'running') throw new Error(`The job is ${state}. ${failure?.message ?? ''}`);
    if (progress?.unit === 'steps' && progress.done >= step) return;
    await once(core.workspace, 'change');
  }
}

/** The same, where each passage has a text of its own. */
export const distinctPassages = (prefix, count, domain = 'digits') =>
  digitPassages(prefix, count).map((passage, n) => ({ ...passage, domain, text: `${passage.text} ${numberWords(n)}` }));
const numberWords = (n) => [...n.toString(3)].map((digit) => ['of', 'to', 'in'][digit]).join(' ');
