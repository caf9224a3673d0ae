/** Checks a file's predictions against their passages. */
import { isMarker, looksLikeMarker } from '../../domain/no-answer-markers.ts';
import type { AnswerPlacer } from '../../domain/place-answer.ts';
import type { ListedCandidate, RunPrediction } from '../../domain/types.ts';
import type { Counting } from '../offset-counting.ts';
import type { Source } from '../source.ts';
import { convertedAnswer } from '../tables/converted-cell.ts';
import type { GivenCandidate, GivenPrediction } from './given.ts';

/** Models mark "no answer" with the offsets 0 to 0, or with -1. */
export const isBareSpan = (candidate: GivenCandidate): candidate is GivenCandidate & { start: number; end: number } => {
  const { text, start = -1, end = -1 } = candidate;
  return text === undefined && start >= 0 && end > 0;
};

/** Most answers are just a text, and their passages are not looked up. */
export const needsPassage = ({ candidates, converted }: GivenPrediction): boolean =>
  converted !== undefined || candidates.some(({ text, start }) => start !== undefined || looksLikeMarker(text ?? ''));

/** `placer` is that of the question's passage, unless none is needed or the dataset lacks the question. */
export function settlePrediction(
  key: string,
  { candidates, converted, where }: GivenPrediction,
  placer: AnswerPlacer | undefined,
  counting: Counting,
  source: Source,
): RunPrediction {
  const settle = (candidate: GivenCandidate): ListedCandidate => {
    const { start, probability } = candidate;
    const given = candidate.text ?? '';
    if (!placer) return { text: given, span: null, probability };
    if (isBareSpan(candidate)) {
      const { text, span } = placer.place({
        start: candidate.start + counting.start,
        end: candidate.end + counting.end,
      });
      if (text === '')
        throw source.error(`the offsets ${candidate.start} to ${candidate.end} are not in the passage`, where);
      return { text, span: span ?? null, probability };
    }
    const text = converted ? convertedAnswer(converted, placer.passage, start).text : given;
    // A model that was trained on passages with a no-answer marker abstains by naming it.
    if (isMarker(text, placer.passage)) return { text: '', span: null, probability };
    return { text, span: start === undefined ? null : (placer.stated(text, start) ?? null), probability };
  };
  const listed = candidates.map(settle);
  const [{ text, span, probability } = { text: '', span: null, probability: null }] = listed;
  return { key, text, span, confidence: probability, nbest: listed.length > 1 ? listed : [] };
}
