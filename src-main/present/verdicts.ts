import type { Cell, Tone } from '../contract/table.ts';
import { describeVerdict, type Verdict } from '../domain/statistics/verdict.ts';

const TONES: Partial<Record<Verdict, Tone>> = { gain: 'good', loss: 'bad', length: 'warn' };

export const toneOf = (verdict: Verdict): Tone | undefined => TONES[verdict];

export const verdictCell = (verdict: Verdict): Cell => ({ text: describeVerdict(verdict), tone: toneOf(verdict) });
