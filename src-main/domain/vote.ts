import { normalizeAnswer } from './metrics.ts';
import type { RunPrediction, Scoring } from './types.ts';

/** The answer that most runs give to one question, compared as the scorer would. A tie goes to the earlier run. */
export function vote(ballots: RunPrediction[], scoring: Scoring): RunPrediction {
  const nbest = sides(ballots, ({ text }) => normalizeAnswer(text, scoring)).map((side) => {
    const [spelling] = sides(side, ({ text }) => text);
    const { text, span } = spelling.find((ballot) => ballot.span) ?? spelling[0];
    return { text, span, probability: side.length / ballots.length };
  });
  const [{ text, span, probability }] = nbest;
  return { key: ballots[0].key, text, span, confidence: probability, nbest };
}

/** Largest first. */
const sides = (voters: RunPrediction[], choice: (ballot: RunPrediction) => string): RunPrediction[][] =>
  [...Map.groupBy(voters, choice).values()].sort((a, b) => b.length - a.length);
