import { UserError } from '../../contract/errors.ts';
import type { LeakReport } from '../../contract/leaks.ts';
import { nameKeys } from '../../present/lineage.ts';
import { count, plural } from '../../present/wording.ts';
import * as leaks from '../../store/leaks.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The share of a validation set that may leak before its scores mean too little to train by. */
const MOST_COVERED = 0.05;

/** Names the training questions to leave out, or refuses when they cover too much of the validation set. */
export function checkLeaks(workspace: Workspace, trainingId: number, validationId: number): LeakReport {
  const { db } = workspace;
  const [training, validation] = [trainingId, validationId].map((id) => requireDataset(workspace, id));
  const matches = leakingQuestions(workspace, trainingId, validationId);
  const keys = leaks.keysAmong(db, trainingId, [...matches.keys()]);
  const covered = new Set(keys.flatMap((key) => matches.get(key)!)).size;
  if (covered > MOST_COVERED * validation.questions) {
    throw new UserError(
      'refused',
      `The training set "${training.name}" leaks into the validation set "${validation.name}": it holds ` +
        `${count(covered)} of its ${plural(validation.questions, 'question')}, or variants of them ` +
        `(${nameKeys(keys)}). More than ${MOST_COVERED * 100}% is refused. Split the data first, then augment the training part.`,
    );
  }
  const sharedPassages = leaks.countSharedPassages(db, { trainingId, validationId });
  return { keys, covered, validationQuestions: validation.questions, sharedPassages };
}

/** Key → the validation questions that it matches. An original may lie in any dataset that the training set came from. */
function leakingQuestions({ db }: Workspace, trainingId: number, validationId: number): Map<string, number[]> {
  const matches = new Map<string, number[]>();
  const add = (key: string, questions: number[]): boolean => {
    const known = matches.get(key) ?? [];
    const all = [...new Set([...known, ...questions])];
    matches.set(key, all);
    return all.length > known.length;
  };
  for (const id of leaks.ancestry(db, trainingId)) {
    for (const { key, validationQuestion } of leaks.sameQuestions(db, { trainingId: id, validationId })) {
      add(key, [validationQuestion]);
    }
    for (let originals = [...matches.keys()]; originals.length > 0;) {
      const variants = leaks.generatedFrom(db, id, originals);
      originals = variants.filter(({ key, original }) => add(key, matches.get(original)!)).map(({ key }) => key);
    }
  }
  return matches;
}
