import type { GoldVersion, NotedPassage } from '../../contract/datasets.ts';
import type { Gold } from '../../domain/explain.ts';
import { readNotedPassages } from '../../store/datasets.ts';
import { readEdits, type DatasetEdits } from '../../store/edits.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface EditedDataset {
  /** They can be gone through again. */
  passages: Iterable<NotedPassage>;
  /** Those that were applied, by question key. */
  corrections: Map<string, Gold>;
}

interface Choices {
  gold?: GoldVersion;
  /** By default, as they stand at the call. */
  edits?: DatasetEdits;
  /** By default, all of the dataset's. */
  passages?: Iterable<NotedPassage>;
  /** Leaves out the questions that have no gold. */
  labelledOnly?: boolean;
}

/** A dataset as it is trained on, augmented, split or exported: with its gold corrections, less its rejected variants. */
export function editedDataset({ db }: Workspace, datasetId: number, choices: Choices = {}): EditedDataset {
  const { gold = 'corrected', edits = readEdits(db, datasetId), passages = readNotedPassages(db, datasetId) } = choices;
  const corrections = new Map(gold === 'corrected' ? edits.corrections : []);
  const rejected = new Set(edits.rejected);
  return {
    corrections,
    passages: {
      *[Symbol.iterator]() {
        for (const passage of passages) {
          const questions = passage.questions
            .filter(({ key }) => !rejected.has(key))
            .map((question) => {
              const correction = corrections.get(question.key);
              // The import's note was about the gold that the correction replaces.
              return correction ? { ...question, ...correction, note: undefined } : question;
            })
            .filter(({ state }) => !choices.labelledOnly || state !== 'unlabelled');
          if (questions.length > 0) yield { ...passage, questions };
        }
      },
    },
  };
}
