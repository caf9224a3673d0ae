import { z } from 'zod';
import { returning, rowId } from './define.ts';
import type { Run } from './runs.ts';

const MOST_PHRASES = 100;
const LONGEST_PHRASE = 200;

const request = z.object({
  runId: rowId,
  /** Whether the usual English wordings are refusals. Without them and without phrases, no answer is one. */
  usual: z.boolean().default(true),
  phrases: z
    .array(
      z
        .string()
        .trim()
        .min(1, 'A phrase cannot be empty')
        .max(LONGEST_PHRASE, `A phrase can be at most ${LONGEST_PHRASE} characters long`),
    )
    .max(MOST_PHRASES, `At most ${MOST_PHRASES} phrases can be given`)
    .default([]),
});

export interface FoundRefusals {
  /** The answers that the rule takes for refusals. */
  refusals: number;
  /** Their commonest texts, the commonest first. */
  texts: { text: string; answers: number }[];
}

export const refusalCalls = {
  /** Changes nothing. */
  'refusals.find': returning<FoundRefusals>()(request),
};

export const refusalJobs = {
  /** Scores a run again with these refusals as no answer, and with every other answer as it was given. */
  'refusals.count': returning<FoundRefusals & { run: Run }>()(request),
};
