/** Differences that are looked at together, and the verdicts that allow for that. */
import { holm, isReal, MIN_PASSAGES, SIGNIFICANCE, verdictOf, type Verdict } from './verdict.ts';

export interface Test {
  /** The second side minus the first. */
  delta: number;
  /** Uncorrected; null where a test would be circular. */
  p: number | null;
  passages: number;
  /** For each side, among how many checkpoints these same questions picked it; 0 if they picked none. */
  checkpointsTried: [first: number, second: number];
}

export interface Judgement {
  /** Null where there is no verdict. */
  correctedP: number | null;
  verdict: Verdict;
}

const isTestable = ({ p, passages }: Test): boolean => p !== null && passages >= MIN_PASSAGES;

/** Picking flatters the side that was picked, so it counts against that side's win alone (Bonferroni). */
function allowForPicking({ delta, checkpointsTried: [first, second] }: Test, p: number): number {
  return Math.min(1, p * Math.max(1, delta > 0 ? second : first));
}

function judgement(test: Test, correctedP: number, among: number): Judgement {
  if (!isTestable(test)) return { correctedP: null, verdict: test.p === null ? 'circular' : 'too-few' };
  const p = Math.min(1, correctedP * among);
  return { correctedP: p, verdict: verdictOf(test.delta, p, test.passages) };
}

/** Corrects each test for the others (Holm). `among` counts the comparisons that the whole family was chosen from. */
export function judgeFamily(tests: Test[], among = 1): Judgement[] {
  const testable = tests.filter(isTestable);
  const corrected = holm(testable.map((test) => allowForPicking(test, test.p!)));
  const byTest = new Map(testable.map((test, index) => [test, corrected[index]]));
  return tests.map((test) => judgement(test, byTest.get(test) ?? 1, among));
}

/** For a test whose p allows for its family already, as that of a search does. */
export const judgeCorrected = (test: Test, among = 1): Judgement =>
  judgement(test, allowForPicking(test, test.p ?? 1), among);

/**
 * The `among` for a view of just these members of a family: the family's size, moved as far as it takes for each to
 * keep its verdict there. Where they cannot all, what could be noise stays so.
 */
export function amongFor(members: (Test & Judgement)[], familySize: number): number {
  const mostToPass = (test: Test): number => Math.floor(SIGNIFICANCE / allowForPicking(test, test.p!));
  const judged = members.filter(isTestable);
  const noise = judged.filter(({ verdict }) => !isReal(verdict));
  const real = judged.filter(({ verdict }) => isReal(verdict));
  const lowered = Math.min(familySize, ...real.map(mostToPass));
  return Math.min(Number.MAX_SAFE_INTEGER, Math.max(1, lowered, ...noise.map((test) => mostToPass(test) + 1)));
}
