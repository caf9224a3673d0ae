import type { Cell, Tone } from '../contract/table.ts';
import { describeVerdict, type Verdict } from '../domain/statistics/verdict.ts';

export const toneOf = (verdict: Verdict): Tone | undefined =>
  verdict === 'gain' ? 'good' : verdict === 'loss' ? 'bad' : verdict === 'length' ? 'warn' : undefined;

export const verdictCell = (verdict: Verdict): Cell => ({ text: describeVerdict(verdict), tone: toneOf(verdict) });
