/** Answers the techniques' questions from the workspace's cache, and else from models in a worker. */
import type { Lookups } from '../../augment/editors.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { Watcher } from '../../hub/download.ts';
import { transaction } from '../../store/database.ts';
import { readLookups, saveLookups } from '../../store/lookups.ts';
import type { LazyWorker } from '../jobs/worker.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Resource, Resources } from './resources.ts';

const WORDS_PER_REQUEST = 4096;
const SENTENCES_PER_BATCH = 24;

type Answers = (string | null)[];

export function modelLookups(
  { db }: Workspace,
  { protect, pivot }: Recipe,
  { vectors, translators }: Resources,
  worker: LazyWorker,
  { signal, report }: Watcher,
): Lookups {
  /** Each batch is saved as it ends, so a cancelled job loses one at most. */
  async function cached(
    source: string,
    inputs: Answers,
    size: number,
    ask: (batch: string[]) => Promise<Answers>,
  ): Promise<Answers> {
    const distinct = [...new Set(inputs)].filter((input) => input !== null);
    const known = readLookups(db, source, distinct);
    // Inputs of one length waste the least on padding.
    const unknown = distinct.filter((input) => !known.has(input)).sort((a, b) => a.length - b.length);
    for (let start = 0; start < unknown.length; start += size) {
      const batch = unknown.slice(start, start + size);
      const answers = new Map((await ask(batch)).map((answer, i) => [batch[i], answer]));
      transaction(db, () => saveLookups(db, source, answers));
      for (const [input, answer] of answers) known.set(input, answer);
    }
    return inputs.map((input) => (input === null ? null : (known.get(input) ?? null)));
  }

  const translate = ({ path, version }: Resource, from: string, to: string, inputs: Answers): Promise<Answers> =>
    cached(`${version} ${from}-${to}`, inputs, SENTENCES_PER_BATCH, (sentences) =>
      worker.get().run('translate', { folder: path, version, from, to, sentences }, { signal }),
    );

  return {
    findNeighbours(inputs) {
      const version = `${vectors!.version} ${protect ? 'protected' : 'all'}`;
      return cached(version, inputs, WORDS_PER_REQUEST, (words) =>
        worker.get().run('neighbours', { file: vectors!.path, version, protect, words }, { signal, onEvent: report }),
      );
    },
    async roundTrip(sentences) {
      const [there, back] = translators!;
      return translate(back, pivot, 'en', await translate(there, 'en', pivot, sentences));
    },
  };
}
