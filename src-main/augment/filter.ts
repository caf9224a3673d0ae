/** A question-answering model as a judge of variants. */
import { normalizeAnswer, scoreAnswer } from '../domain/metrics.ts';
import { settledScoring } from '../domain/scoring.ts';
import type { Question, Scoring } from '../domain/types.ts';

export interface Asked {
  question: string;
  passage: string;
}

export type Answer = (asked: Asked[]) => Promise<string[]>;

interface Made {
  variant: { original: Question; question: Question; passage: string };
  originalPassage: string;
}

/**
 * A variant passes unless its F1 is below its original's, so that hard questions keep their variants. Without gold,
 * the answer must stay the same.
 */
export async function passesFilter(made: Made[], answer: Answer, scoring: Scoring): Promise<boolean[]> {
  const answers = await answer(
    made.flatMap(({ variant, originalPassage }) => [
      { question: variant.original.text, passage: originalPassage },
      { question: variant.question.text, passage: variant.passage },
    ]),
  );
  return made.map(({ variant: { original } }, index) => {
    const [before, after] = answers.slice(2 * index, 2 * index + 2);
    if (original.state === 'unlabelled') return normalizeAnswer(before, scoring) === normalizeAnswer(after, scoring);
    const f1Of = (text: string): number => scoreAnswer(text, original, settledScoring(scoring, true))!.f1;
    return f1Of(after) >= f1Of(before);
  });
}
