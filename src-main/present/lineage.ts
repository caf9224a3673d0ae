import type { LeakReport } from '../contract/leaks.ts';
import type { Run } from '../contract/runs.ts';
import { count, plural } from './wording.ts';

const KEYS_NAMED = 10;

export function nameKeys(keys: string[]): string {
  const more = keys.length - KEYS_NAMED;
  return keys.slice(0, KEYS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** A line for each finding; none when the sets share nothing. */
export function describeLeaks({ keys, sharedPassages }: LeakReport): string[] {
  const lines: string[] = [];
  if (keys.length > 0) {
    lines.push(
      `Left out ${plural(keys.length, 'training question')} that the validation set holds: ${nameKeys(keys)}.`,
    );
  }
  if (sharedPassages > 0) lines.push(`The training and validation sets share ${plural(sharedPassages, 'passage')}.`);
  return lines;
}

export const describeTrainedOn = ({ name, trainedOn }: Pick<Run, 'name' | 'trainedOn'>): string =>
  `A model behind ${name} learnt from ${count(trainedOn)} of these questions. Comparisons set them aside.`;

export const describeSetAside = (trainedOn: number): string =>
  `Set aside ${plural(trainedOn, 'question')} that a compared run learnt from.`;

export const ALL_TRAINED_ON =
  'A compared run learnt from every question here that has a gold, so a score would measure its memory. Predict on questions that were kept out of training.';

/** A product of several picks can be vast. */
const showTried = (tried: number): string => (tried < 1e6 ? count(tried) : tried.toExponential(0));

export function describeCheckpointsTried(picked: Pick<Run, 'name' | 'checkpointsTried'>[]): string {
  const runs = picked.map(({ name, checkpointsTried }) => `${name} (${showTried(checkpointsTried)} tried)`);
  return (
    `These questions picked the checkpoint behind ${runs.join(', ')}, so ` +
    `${picked.length > 1 ? 'those runs score' : 'that run scores'} too well here. ` +
    'Verdicts allow for the checkpoints tried; scores and intervals do not.'
  );
}
