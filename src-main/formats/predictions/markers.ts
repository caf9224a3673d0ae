import { isMarker, looksLikeMarker } from '../../domain/no-answer-markers.ts';
import type { Prediction } from '../../domain/types.ts';

/** A model that was trained on passages with a no-answer marker abstains by naming it. */
export function withoutMarkers(prediction: Prediction, passageOf: (key: string) => string | undefined): Prediction {
  const { key, text, nbest } = prediction;
  if (!looksLikeMarker(text) && !nbest.some(({ text }) => looksLikeMarker(text))) return prediction;
  const passage = passageOf(key) ?? '';
  const read = (answer: string): string => (isMarker(answer, passage) ? '' : answer);
  return { ...prediction, text: read(text), nbest: nbest.map((other) => ({ ...other, text: read(other.text) })) };
}
