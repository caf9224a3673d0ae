/** The words of an experiment's table, the same in the window, the terminal and exports. */
import type { Gain, ResultRow, Results } from '../contract/experiment-results.ts';
import type { Difference } from '../domain/statistics/sample.ts';
import type { Spread } from '../domain/statistics/seeds.ts';
import { describeVerdict, isReal } from '../domain/statistics/verdict.ts';
import { count, duration, plural, score, signed } from './wording.ts';

export const PICKED_MARK = '†';
export const EDITED_SINCE =
  'Golds or variants in its data have been edited since it was made. All its trials keep to the data as it was then.';
const DIGITS = 2;

export function showSpread(spread: Spread | null): string {
  const mean = score(spread?.mean, DIGITS);
  return spread?.sd == null ? mean : `${mean} ± ${score(spread.sd, DIGITS)}`;
}

export const showInterval = ({ low, high }: Difference): string =>
  low === null || high === null ? '' : `[${signed(low, DIGITS)}, ${signed(high, DIGITS)}]`;

export const showDelta = ({ delta }: Difference): string => signed(delta, DIGITS);

/** One seed can show that two models differ, but not that two set-ups do. */
export function showVerdict({ verdict, seedsMeasured }: Gain): string {
  return isReal(verdict) && !seedsMeasured ? `a ${verdict} on one seed` : describeVerdict(verdict);
}

/** An estimate is not good to the minute. */
export function roughly(seconds: number): string {
  const hours = seconds / 3600;
  return hours < 10 ? duration(seconds) : hours < 72 ? `${Math.round(hours)} h` : plural(Math.round(hours / 24), 'day');
}

export const showSeeds = ({ runIds, planned }: ResultRow): string =>
  runIds.length === planned ? count(planned) : `${runIds.length} of ${planned}`;

/** The table as text, header first. */
export function resultCells({ settings, rows, baseline }: Results): string[][] {
  const gain = (difference?: Difference): string =>
    difference ? `${showDelta(difference)} ${showInterval(difference)}`.trim() : '–';
  const header = ['Set-up', ...settings, 'Seeds', 'EM', 'F1', 'ΔEM', 'ΔF1', 'Verdict', 'Steps', 'Time'];
  const cells = rows.map((row) => [
    row.label,
    ...row.values.map((value) => value ?? '–'),
    showSeeds(row),
    ...[row.em, row.f1].map((spread) => showSpread(spread) + (spread && row.picked ? PICKED_MARK : '')),
    gain(row.gain?.em),
    gain(row.gain?.f1),
    row.gain ? showVerdict(row.gain) : row.name === baseline ? 'baseline' : '–',
    row.steps === null ? '–' : count(Math.round(row.steps)),
    row.seconds ? duration(row.seconds) : '–',
  ]);
  return [header, ...cells];
}

/** What a reader must know to read the table rightly. */
export function resultNotes({ sets, set, questions, passages, baseline, rows }: Results): string[] {
  if (rows.every(({ runIds }) => runIds.length === 0)) return ['No trial has finished yet.'];
  if (questions === 0) return [`"${sets[set]}" has no gold answers, so its runs have no scores.`];
  const gains = rows.flatMap(({ gain }) => gain ?? []);
  const oneSeed = rows.filter(({ gain }) => gain && !gain.seedsMeasured);
  const notes = [
    `Scores on "${sets[set]}" (${plural(questions, 'question')}, ${plural(passages, 'passage')}): mean ± standard deviation over seeds.`,
    gains.length > 0 &&
      `Δ is the paired difference from "${baseline}", with its 95% interval over ${oneSeed.length < gains.length ? 'seeds and ' : ''}passages.`,
    gains.length > 1 && `Verdicts are on F1 and allow for ${gains.length} comparisons (Holm); the intervals do not.`,
    oneSeed.length > 0 &&
      `Seed noise was not measured${oneSeed.length < gains.length ? ` for ${oneSeed.map(({ name }) => `"${name}"`).join(', ')}` : ''}: a side has one seed, so the interval leaves its seed noise out.`,
    gains.length === 0 &&
      rows.every(({ runIds }) => runIds.length < 2) &&
      'Seed noise was not measured: there is one seed.',
    rows.some(({ picked }) => picked) &&
      `${PICKED_MARK} This set also picked the checkpoint, so the score is optimistic. A holdout avoids that.`,
  ];
  return notes.filter((note) => note !== false);
}
