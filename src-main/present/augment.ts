/** An augmentation's outcome in words, the same in the window and on the command line. */
import type { Augmentation, EditCount } from '../contract/augment.ts';
import type { Recipe } from '../contract/recipe.ts';
import { count, plural } from './wording.ts';

/** A rate that falls below this share of the one asked for is pointed out. */
const SHORTFALL = 0.8;

export const editRate = ({ units, changed }: EditCount): string => (units > 0 ? (changed / units).toFixed(3) : '–');

export function augmentationNotes({ skipped, techniques, recipe }: Augmentation): string[] {
  const notes = techniques.flatMap(({ technique, rate, drawn, question, passage, answerSentences }) => {
    if (technique !== 'back-translate') {
      // Four standard errors, so that chance on a small dataset is not blamed on its words.
      const expected = recipe.rate * (question.units + passage.units);
      const isShort =
        rate < SHORTFALL * recipe.rate && question.changed + passage.changed < expected - 4 * Math.sqrt(expected);
      return drawn > 0 && isShort ? `${technique} found too little to edit for a rate of ${recipe.rate}.` : [];
    }
    if (answerSentences.drawn === 0) return [];
    return (
      `The answer's sentence was paraphrased ${count(answerSentences.paraphrased)} of ` +
      `${plural(answerSentences.drawn, 'time')}, and else kept as it was.`
    );
  });
  if (skipped > 0)
    notes.push(`${plural(skipped, 'flagged question')} got no variant: the answer's place is not known.`);
  return notes;
}

/** The recipe in a line, with only the settings that say something. */
export function describeRecipe({ techniques, rate, sample, repeats, target, weight, pivot, seed }: Recipe): string {
  return [
    techniques.map((name) => (name === 'back-translate' ? `${name} (${pivot})` : name)).join(' + '),
    techniques.some((name) => name !== 'back-translate') && `rate ${rate}`,
    sample < 1 && `sample ${sample}`,
    repeats > 1 && `${repeats} repeats`,
    target !== 'both' && `${target} only`,
    weight !== 'uniform' && `weighted by ${weight}`,
    `seed ${seed}`,
  ]
    .filter(Boolean)
    .join(', ');
}
