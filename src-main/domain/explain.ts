/** Everything that is said of one answer: where it lies, its scores and its kind. */
import { containment } from './containment.ts';
import { KINDS, relate, type Kind, type Located } from './kinds.ts';
import { nearestSpan, type PassageText, type Place } from './locate.ts';
import { normalizeAnswer, scoredGolds, scoredText, scoringFor, wordF1, type ScoredText } from './metrics.ts';
import { nearMatch } from './near-match.ts';
import type { Prediction, Question, Scoring, Span } from './types.ts';

export type Gold = Pick<Question, 'state' | 'answers' | 'spans'>;

export interface Explanation extends Located {
  missing: boolean;
  /** How often an answer without offsets occurs in the passage. Null when it came with them, or is empty. */
  occurrences: number | null;
  /** From 0 to 1. All six are null for an unlabelled question. */
  em: number | null;
  f1: number | null;
  near: number | null;
  contains: number | null;
  recall: number | null;
  kind: Kind | null;
}

/** Bounds the pairing of an answer's occurrences with those of an unmarked gold, in a very long passage. */
const MOST_GOLD_PLACES = 100;

/** Where one accepted text lies: its own marked spans, else its occurrences, else wherever the gold is marked. */
export function goldSpans(
  passage: PassageText,
  { answers, spans }: Gold,
  accepted: ScoredText,
  scoring: Scoring,
): Span[] {
  if (answers.length === 1 && spans.length > 0) return spans;
  const own = spans.filter(({ start, end }) => {
    const marked = passage.text.slice(start, end);
    return answers.includes(marked)
      ? marked === accepted.text
      : normalizeAnswer(marked, scoring) === accepted.normalized;
  });
  if (own.length > 0) return own;
  const found = passage.find(accepted.text);
  return found.length > 0 ? found.slice(0, MOST_GOLD_PLACES) : spans;
}

/** `prediction` is undefined when the run has no answer to the question. */
export function explainAnswer(
  passage: PassageText,
  gold: Gold,
  scoring: Scoring,
  prediction: Pick<Prediction, 'text' | 'span'> | undefined,
): Explanation {
  const text = prediction?.text ?? '';
  const answer = scoredText(text, scoring);
  // Half of all answers spell a gold exactly, and then the other golds cannot matter.
  const golds = answer.words.length > 0 && gold.answers.includes(text) ? [answer] : scoredGolds(gold, scoring);
  const { normalized } = answer;
  const rules = scoringFor(gold, scoring);
  const f1s = golds.map((accepted) => wordF1(answer.words, accepted.words, rules));
  const f1 = Math.max(...f1s);
  const equal = golds.filter((accepted) => accepted.normalized === normalized);
  const best = equal.length > 0 ? equal : golds.filter((_, index) => f1s[index] === f1);

  const found = prediction?.span || text === '' ? null : passage.find(text);
  const needsGoldSpans = equal.length === 0 || (found?.length ?? 0) > 1;
  const bestSpans = best.map((accepted) => (needsGoldSpans ? goldSpans(passage, gold, accepted, scoring) : []));
  const span = found ? nearestSpan(found, found.length > 1 ? bestSpans.flat() : []) : text && prediction?.span;
  const explanation: Explanation = {
    text,
    normalized,
    place: span ? passage.place(span) : null,
    missing: !prediction,
    occurrences: found && found.length,
    em: null,
    f1: null,
    near: null,
    contains: null,
    recall: null,
    kind: null,
  };
  if (golds.length === 0) return explanation;
  if (!prediction) return { ...explanation, em: 0, f1: 0, near: 0, contains: 0, recall: 0, kind: 'missed' };

  let near = Number(equal.length > 0);
  if (near === 0) for (const accepted of golds) near = Math.max(near, nearMatch(normalized, accepted.normalized));
  let rank: number = KINDS.length;
  for (const [index, accepted] of best.entries()) {
    const places = bestSpans[index].map((goldSpan) => passage.place(goldSpan));
    for (const place of places.length > 0 ? places : [null]) {
      rank = Math.min(rank, KINDS.indexOf(kindAgainst(accepted, place, explanation, f1)));
    }
  }
  explanation.em = Number(equal.length > 0);
  explanation.f1 = f1;
  explanation.near = near;
  const held = equal.length > 0 ? { contains: 1, recall: 1 } : containment(answer, f1 > 0 ? golds : []);
  explanation.contains = held.contains;
  explanation.recall = held.recall;
  explanation.kind = KINDS[rank];
  return explanation;
}

function kindAgainst({ text, normalized }: ScoredText, place: Place | null, answer: Located, f1: number): Kind {
  const kind = relate({ text, normalized, place }, answer);
  // It is the gold that is not in the passage, so words are all there is to compare.
  if (kind === 'not-in-passage' && answer.place) return f1 > 0 ? 'overlap' : 'other-sentence';
  return kind;
}
