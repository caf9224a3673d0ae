/** The slices that "Where they differ" searches. They rest on questions, passages and golds, never on an answer. */
import { term } from '../../../domain/query/syntax.ts';
import { readFact } from '../../../store/report.ts';
import type { QuestionColumns } from '../../../store/slices/columns.ts';
import type { ComparedRuns } from './compared-runs.ts';

export interface Candidate {
  label: string;
  terms: string[];
  members: number[];
}

/** Only the largest domains are split further, which bounds the search. */
const DOMAINS = { searched: 100, split: 12 };

/** A slice with this share of another's questions says nothing new. */
const REPEATS = 0.9;

const MEASURED: { fact: keyof QuestionColumns; field: string; thirds: [string, string, string] }[] = [
  { fact: 'goldLength', field: 'len', thirds: ['Short golds', 'Medium golds', 'Long golds'] },
  { fact: 'questionLength', field: 'qlen', thirds: ['Short questions', 'Medium questions', 'Long questions'] },
  { fact: 'passageLength', field: 'plen', thirds: ['Short passages', 'Medium passages', 'Long passages'] },
  { fact: 'position', field: 'pos', thirds: ['Gold early in the passage', 'Gold midway', 'Gold late in the passage'] },
  { fact: 'overlap', field: 'overlap', thirds: ['Low word overlap', 'Medium word overlap', 'High word overlap'] },
];

/** Each property alone, and within each domain. A slice that only repeats a larger one is left out. */
export function candidateSlices(compared: ComparedRuns): Candidate[] {
  const { slice, scored } = compared;
  const every = Array.from(scored.all.members);
  const where = (label: string, terms: string[], test: (question: number) => unknown): Candidate => ({
    label,
    terms,
    members: every.filter(test),
  });

  const types = readFact<string>(slice, 'type');
  const { unanswerable, reachable } = scored.columns;
  const properties = [
    ...[...Map.groupBy(every, (question) => types[question])].map(([type, members]) => ({
      label: type === 'other' ? 'No question word' : `“${type.replace('-', ' ')}” questions`,
      terms: [term('qtype', type)],
      members,
    })),
    ...MEASURED.flatMap(({ fact, field, thirds }) => {
      const values = readFact<number | null>(slice, fact).map((value) => value ?? NaN);
      const [low, high] = cutPoints(values);
      const below = (bound: number): string => term(field, bound, { operator: '<' });
      const from = (bound: number): string => term(field, bound, { operator: '>=' });
      return [
        where(thirds[0], [below(low)], (question) => values[question] < low),
        where(thirds[1], [from(low), below(high)], (question) => values[question] >= low && values[question] < high),
        where(thirds[2], [from(high)], (question) => values[question] >= high),
      ];
    }),
    where('Answerable', [term('is', 'answered')], (question) => !unanswerable[question]),
    where('Unanswerable', [term('is', 'unanswerable')], (question) => unanswerable[question]),
    where("Gold out of the decoder's reach", [term('is', 'unreachable')], (question) => !reachable[question]),
  ].filter(({ members }) => members.length > 0 && members.length < every.length);
  if (scored.domains.size < 2) return properties;

  const domains = [...scored.domains]
    .map(([name, { members }]) => ({
      name,
      label: `All of ${name}`,
      terms: [term('domain', name)],
      members: Array.from(members),
    }))
    .sort((a, b) => b.members.length - a.members.length)
    .slice(0, DOMAINS.searched);
  const standIns = new Set<Candidate>();
  const within = domains.slice(0, DOMAINS.split).flatMap((domain) => {
    const inDomain = new Uint8Array(every.length);
    for (const question of domain.members) inDomain[question] = 1;
    return properties.flatMap((property) => {
      const members = property.members.filter((question) => inDomain[question]);
      const repeats = [property, domain].map((whole) => members.length >= REPEATS * whole.members.length);
      // "Short passages" would be a misleading name for the one domain that has them.
      if (repeats.every(Boolean)) standIns.add(property);
      if (repeats.some(Boolean)) return [];
      return { label: `${property.label} in ${domain.name}`, terms: [...domain.terms, ...property.terms], members };
    });
  });
  return [...domains, ...properties.filter((property) => !standIns.has(property)), ...within];
}

/** Round numbers that cut the values into about thirds. */
function cutPoints(values: number[]): number[] {
  const sorted = new Float64Array(values.filter((value) => !Number.isNaN(value))).sort();
  return [1, 2].map((third) => Number(sorted[Math.floor((third * sorted.length) / 3)]?.toPrecision(2) ?? 0));
}
