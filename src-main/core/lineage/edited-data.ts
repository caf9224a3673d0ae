import type { GoldVersion, NotedPassage } from '../../contract/datasets.ts';
import { readNotedPassages } from '../../store/datasets.ts';
import { readEdits } from '../../store/edits.ts';
import { withoutRejected } from '../../store/rejections.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface CurrentDataset {
  passages: Iterable<NotedPassage>;
  corrected: number;
  /** Whether a correction made a question unanswerable. */
  gainsUnanswerable: boolean;
}

/** A dataset as it is exported or split: without rejected variants, and on request with its gold corrections. */
export function currentDataset(
  { db }: Workspace,
  datasetId: number,
  gold: GoldVersion,
  edits = readEdits(db, datasetId),
): CurrentDataset {
  const corrections = gold === 'corrected' ? new Map(edits.corrections) : undefined;
  const kept = withoutRejected(db, datasetId, readNotedPassages(db, datasetId), edits.rejected);
  return {
    corrected: corrections?.size ?? 0,
    gainsUnanswerable: [...(corrections?.values() ?? [])].some(({ state }) => state === 'unanswerable'),
    passages: {
      *[Symbol.iterator]() {
        for (const passage of kept) {
          const questions = passage.questions.map((question) => {
            const correction = corrections?.get(question.key);
            return correction ? { ...question, ...correction, note: undefined } : question;
          });
          yield { ...passage, questions };
        }
      },
    },
  };
}
