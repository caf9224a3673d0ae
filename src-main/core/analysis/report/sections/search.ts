import { METRIC_LABELS } from '../../../../contract/report.ts';
import type { Cell } from '../../../../contract/table.ts';
import { total, unitsOf } from '../../../../domain/statistics/bundles.ts';
import { judgeCorrected } from '../../../../domain/statistics/family.ts';
import { searchSlices } from '../../../../domain/statistics/search.ts';
import { describeVerdict, isReal, MIN_PASSAGES } from '../../../../domain/statistics/verdict.ts';
import { toneOf, verdictCell } from '../../../../present/verdicts.ts';
import { plural, signed } from '../../../../present/wording.ts';
import { candidateSlices } from '../candidates.ts';
import {
  chosenPair,
  countCell,
  differenceCell,
  figureCell,
  NEEDS_GOLD,
  NEEDS_TWO_RUNS,
  nothing,
  pCell,
  type SectionBuilder,
} from '../cells.ts';
import { familyTerms, testOf } from '../pairs.ts';
import { checkpointWarnings, CIRCULAR } from './verdicts.ts';

const SHOWN_EACH_WAY = 6;

export const search: SectionBuilder = (compared, options) => {
  const { scored, names, runs } = compared;
  const { all } = scored;
  if (all.size === 0) return NEEDS_GOLD;
  if (names.length < 2) return NEEDS_TWO_RUNS;
  const { pair, controls } = chosenPair(compared, options);
  const [before, after] = pair.map((run) => scored.runs[run].f1);
  const [first, second] = pair.map((run) => names[run]);

  const { units, unitOf } = unitsOf(all.sample.passages);
  const candidates = candidateSlices(compared).flatMap((candidate) => {
    const differences = new Float64Array(units);
    const touched = new Uint8Array(units);
    for (const question of candidate.members) {
      const unit = unitOf[all.places[question]];
      differences[unit] += after[question] - before[question];
      touched[unit] = 1;
    }
    return touched.reduce((sum, flag) => sum + flag, 0) < MIN_PASSAGES ? [] : { ...candidate, differences };
  });
  if (candidates.length === 0) return nothing(`Too few passages: no part of this slice has ${MIN_PASSAGES}.`);

  const checkpointsTried: [number, number] = [runs[pair[0]].checkpointsTried, runs[pair[1]].checkpointsTried];
  const findings = searchSlices(candidates.map(({ differences }) => differences));
  const ranked = candidates
    .map((candidate, index) => {
      const delta = (100 * total(candidate.differences)) / candidate.members.length;
      const p = all.circular ? null : findings[index].p;
      const judgement = judgeCorrected({ delta, p, passages: MIN_PASSAGES, checkpointsTried }, compared.among);
      return { ...candidate, ...findings[index], delta, ...judgement };
    })
    .filter(({ strength }) => strength > 1e-9)
    // Size alone would favour small, noisy slices.
    .sort((a, b) => b.assured * Math.abs(b.delta) - a.assured * Math.abs(a.delta) || b.strength - a.strength);
  if (ranked.length === 0) {
    return { ...nothing(`${second} and ${first} have the same F1 on every slice searched.`), controls };
  }

  const rowOf = ({ label, terms, members, verdict, correctedP }: (typeof ranked)[number]): Cell[] => {
    const alone = { ...testOf(compared, all.part(members), pair, 'f1'), verdict, correctedP };
    const group = all.part(members, ...terms, ...familyTerms(compared, [alone], candidates.length));
    return [
      { text: label, aside: terms.filter((each) => !each.startsWith('domain:')).join(' '), link: group.link() },
      countCell(group.link()),
      ...[before, after].map((values) => figureCell(group.mean(values), group.link())),
      differenceCell(compared, pair, group, alone),
      ...(all.circular ? [] : [verdictCell(verdict), pCell(correctedP, group.link())]),
    ];
  };
  const columns = [
    { label: 'Slice' },
    { label: 'Questions' },
    ...pair.map((run) => ({ label: names[run], run, help: `The F1 of ${names[run]}` })),
    { label: `${METRIC_LABELS.f1} difference`, drawn: true },
    ...(all.circular ? [] : [{ label: 'Verdict' }, { label: 'Corrected p', help: 'Allows for every slice searched' }]),
  ];
  const tables = (['gains', 'loses'] as const).map((verb) => ({
    title: `Where ${second} ${verb} most against ${first}`,
    columns,
    rows: ranked
      .filter(({ delta }) => delta > 0 === (verb === 'gains'))
      .slice(0, SHOWN_EACH_WAY)
      .map(rowOf),
  }));

  const [top] = ranked;
  const real = ranked.filter(({ verdict }) => isReal(verdict)).length;
  const overall = `${second} against ${first}, where the overall difference is ${signed(all.mean(after) - all.mean(before))} F1.`;
  return {
    headline: {
      text: `${top.label}: ${signed(top.delta)} F1, ${describeVerdict(top.verdict)}`,
      detail: `${overall} ${all.circular ? CIRCULAR : `Real differences: ${real || 'none'} of ${plural(candidates.length, 'slice')} searched.`}`,
      tone: toneOf(top.verdict),
    },
    warnings: checkpointWarnings(compared),
    controls,
    tables: tables.filter(({ rows }) => rows.length > 0),
    note: 'The search covers domain, question type, lengths, gold position, word overlap and metadata, alone and within each domain. Verdicts and the ranking allow for the whole search. Intervals do not, and a difference found by searching is larger than it would be on new questions.',
  };
};
