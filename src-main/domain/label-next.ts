/** Which questions are most worth labelling: those that runs are in doubt about, spread over passages and wordings. */
import { wordF1 } from './metrics.ts';
import { seededRandom } from './random.ts';
import { mean } from './sum.ts';
import { hasUnspaced } from './words.ts';

export interface Unlabelled {
  /** Any number that the questions of one passage share. */
  passage: number;
  text: string;
}

/** One run's answers, in the order of the questions. */
export interface RunAnswers {
  /** Null where the prediction is missing. */
  normalized: (string | null)[];
  confidence: (number | null)[];
}

/** A long answer is wrong more often. That is a weak sign, which decides only where the others are silent. */
const LENGTH_WEIGHT = 0.1;
/** Questions that nothing casts doubt on are spread too. */
const LEAST_DOUBT = 0.05;
/** Many different questions begin alike, so that costs a question this much of its priority at most. */
const OPENING_COST = 0.3;
const OPENING = /^(?:\S{1,12}\s+){0,2}\S{0,12}/u;

/** The share of the known values that lie below each one, with equal ones counting half. Runs' scales differ. */
function ranksOf(values: (number | null)[]): (number | null)[] {
  const sorted = Float64Array.from(values.filter((value) => value !== null)).sort();
  const ranks = new Map<number, number>();
  for (let first = 0, end = 1; end <= sorted.length; end++) {
    if (sorted[end] === sorted[first]) continue;
    ranks.set(sorted[first], (first + end) / 2 / sorted.length);
    first = end;
  }
  return values.map((value) => (value === null ? null : ranks.get(value)!));
}

const tokensOf = (answer: string): string[] => (hasUnspaced(answer) ? [...answer] : answer.split(' '));

/** 1 less the mean F1 of the other answers against the most common one. */
function disagreement(answers: string[]): number {
  if (answers.every((answer) => answer === answers[0])) return 0;
  const votes = answers.map((answer) => answers.reduce((sum, other) => sum + Number(other === answer), 0));
  const common = answers[votes.indexOf(Math.max(...votes))];
  const words = tokensOf(common);
  const shared = answers.reduce(
    (sum, answer) => sum + (answer === common ? 1 : wordF1(tokensOf(answer), words, 'squad2')),
    0,
  );
  return 1 - (shared - 1) / (answers.length - 1);
}

const known = <Value>(columns: (Value | null)[][], place: number): Value[] =>
  columns.map((column) => column[place]).filter((value) => value !== null);

/** For each question, from 0 to 1: the weighted mean of the signs that it has. 0 where no run has answered it. */
export function doubtsOf(questions: number, runs: RunAnswers[]): Float64Array {
  const texts = runs.map(({ normalized }) => normalized);
  const confidences = runs.map(({ confidence }) => ranksOf(confidence));
  const lengths = texts.map((column) => ranksOf(column.map((text) => text?.length ?? null)));
  return Float64Array.from({ length: questions }, (_, place) => {
    const answers = known(texts, place);
    if (answers.length === 0) return 0;
    const sure = known(confidences, place);
    const signs = [];
    if (answers.length > 1) signs.push(disagreement(answers));
    if (sure.length > 0) signs.push(1 - mean(sure));
    const sum = signs.reduce((total, sign) => total + sign, LENGTH_WEIGHT * mean(known(lengths, place)));
    return sum / (signs.length + LENGTH_WEIGHT);
  });
}

/** Gives a function that tells how often it was given this key before. */
function turnCounter<Key>(): (key: Key) => number {
  const turns = new Map<Key, number>();
  return (key) => {
    const turn = turns.get(key) ?? 0;
    turns.set(key, turn + 1);
    return turn;
  };
}

/**
 * The questions' places, best first. The second most doubted question of a passage or of a wording counts half, the
 * third a third, and so on. `labelledOn` has the passage of each question that needs no label, which has had its turn.
 */
export function spreadByDoubt(questions: Unlabelled[], doubts: Float64Array, labelledOn: number[] = []): Uint32Array {
  // Without it, equal questions would come in the file's order, one domain after the other.
  const random = seededRandom('label next');
  const priorities = doubts.map((doubt) => LEAST_DOUBT + doubt + 1e-9 * random());
  const bestFirst = (a: number, b: number): number => priorities[b] - priorities[a];
  const places = Uint32Array.from(questions.keys()).sort(bestFirst);

  const onPassage = turnCounter<number>();
  const inWording = turnCounter<string>();
  const withOpening = turnCounter<string>();
  for (const passage of labelledOn) onPassage(passage);
  for (const place of places) {
    const { passage, text } = questions[place];
    const wording = text.toLowerCase().replace(/\p{P}/gu, '').trim();
    const opening = 1 - OPENING_COST + OPENING_COST / (1 + withOpening(OPENING.exec(wording)![0]));
    priorities[place] *= opening / (1 + onPassage(passage)) / (1 + inWording(wording));
  }
  return places.sort(bestFirst);
}
