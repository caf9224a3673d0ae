import { plural } from './wording.ts';

const KEYS_NAMED = 10;

/** What a training set shares with its validation set. */
export interface LeakReport {
  /** Training questions that, or whose originals, have the question and passage text of a validation question. */
  keys: string[];
  /** How many validation questions those match. */
  covered: number;
  validationQuestions: number;
  /** Validation passages that the training set has too, with whatever questions. */
  sharedPassages: number;
}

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
