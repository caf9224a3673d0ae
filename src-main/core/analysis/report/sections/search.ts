import { METRIC_LABELS } from '../../../../contract/report.ts';
import type { Cell } from '../../../../contract/table.ts';
import { total, unitsOf } from '../../../../domain/statistics/bundles.ts';
import { judgeCorrected, type Judgement } from '../../../../domain/statistics/family.ts';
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
import type { Values } from '../group.ts';
import { blameLength, rewardsLength, strictP, withoutOutsizedWins } from '../outsized.ts';
import { familyTerms, testOf } from '../pairs.ts';
import { checkpointWarnings, CIRCULAR } from '../warnings.ts';

const SHOWN_EACH_WAY = 6;

export const search: SectionBuilder = (compared, options) => {
  const { scored, names, runs, leading } = compared;
  const measure = METRIC_LABELS[leading];
  const { all } = scored;
  if (all.size === 0) return NEEDS_GOLD;
  if (names.length < 2) return NEEDS_TWO_RUNS;
  const { pair, controls } = chosenPair(compared, options);
  const [before, after] = pair.map((run) => scored.runs[run][leading]);
  const [first, second] = pair.map((run) => names[run]);

  const { units, unitOf } = unitsOf(all.sample.passages);
  const byUnit = (members: Iterable<number>, from: Values, to: Values): Float64Array => {
    const differences = new Float64Array(units);
    for (const question of members) differences[unitOf[all.places[question]]] += to[question] - from[question];
    return differences;
  };
  const candidates = candidateSlices(compared).flatMap((candidate) => {
    const touched = new Uint8Array(units);
    for (const question of candidate.members) touched[unitOf[all.places[question]]] = 1;
    if (touched.reduce((sum, flag) => sum + flag, 0) < MIN_PASSAGES) return [];
    return { ...candidate, differences: byUnit(candidate.members, before, after) };
  });
  if (candidates.length === 0) return nothing(`Too few passages: no part of this slice has ${MIN_PASSAGES}.`);

  const checkpointsTried: [number, number] = [runs[pair[0]].checkpointsTried, runs[pair[1]].checkpointsTried];
  const findings = searchSlices(candidates.map(({ differences }) => differences));
  const evened = rewardsLength(leading) ? withoutOutsizedWins(scored, pair, leading) : undefined;
  const evenedDifferences = evened && candidates.map(({ members }) => byUnit(members, ...evened));
  const evenedFindings = evenedDifferences && searchSlices(evenedDifferences);
  const ranked = candidates
    .map((candidate, index) => {
      const delta = (100 * total(candidate.differences)) / candidate.members.length;
      const judge = (p: number): Judgement =>
        judgeCorrected({ delta, p: all.circular ? null : p, passages: MIN_PASSAGES, checkpointsTried }, compared.among);
      const { p } = findings[index];
      const strict = judge(
        evenedFindings
          ? strictP({ delta, p }, { delta: total(evenedDifferences[index]), p: evenedFindings[index].p })
          : p,
      );
      return { ...candidate, ...findings[index], delta, ...strict, verdict: blameLength(judge(p), strict) };
    })
    .filter(({ strength }) => strength > 1e-9)
    // Size alone would favour small, noisy slices.
    .sort((a, b) => b.assured * Math.abs(b.delta) - a.assured * Math.abs(a.delta) || b.strength - a.strength);
  if (ranked.length === 0) {
    return { ...nothing(`${second} and ${first} have the same ${measure} on every slice searched.`), controls };
  }

  const rowOf = ({ label, terms, members, verdict, correctedP }: (typeof ranked)[number]): Cell[] => {
    const alone = { ...testOf(compared, all.part(members), pair, leading), verdict, correctedP };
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
    ...pair.map((run) => ({ label: names[run], run, help: `The ${measure} of ${names[run]}` })),
    { label: `${measure} difference`, drawn: true },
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
  const overall = `${second} against ${first}, where the overall difference is ${signed(all.mean(after) - all.mean(before))} ${measure}.`;
  return {
    headline: {
      text: `${top.label}: ${signed(top.delta)} ${measure}, ${describeVerdict(top.verdict)}`,
      detail: `${overall} ${all.circular ? CIRCULAR : `Real differences: ${real || 'none'} of ${plural(candidates.length, 'slice')} searched.`}`,
      tone: toneOf(top.verdict),
    },
    warnings: checkpointWarnings(compared),
    controls,
    tables: tables.filter(({ rows }) => rows.length > 0),
    note: 'The search covers domain, question type, lengths, gold position, word overlap and metadata, alone and within each domain. Verdicts and the ranking allow for the whole search. Intervals do not, and a difference found by searching is larger than it would be on new questions.',
  };
};
