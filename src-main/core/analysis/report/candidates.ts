/** The slices that "Where they differ" searches. They rest on questions, passages and golds, never on an answer. */
import { namesScore } from '../../../domain/metadata.ts';
import { plainField } from '../../../domain/query/group-fields.ts';
import { term } from '../../../domain/query/syntax.ts';
import { MIN_PASSAGES } from '../../../domain/statistics/verdict.ts';
import type { ComparedRuns } from './compared-runs.ts';
import { largest } from './grouping/groups.ts';
import { measureParts, metaParts, partsOf, type Measure, type Part } from './grouping/parts.ts';

export interface Candidate {
  label: string;
  terms: string[];
  members: number[];
}

/** Only the largest domains are split further, which bounds the search. */
const DOMAINS = { searched: 100, split: 12 };
/** The same for metadata: the first fields that divide the questions, and the commonest values of each. */
const METADATA = { fields: 20, values: 30 };

/** A slice with this share of another's questions says nothing new. */
const REPEATS = 0.9;

const THIRDS: Record<Measure, [string, string, string]> = {
  len: ['Short golds', 'Medium golds', 'Long golds'],
  qlen: ['Short questions', 'Medium questions', 'Long questions'],
  plen: ['Short passages', 'Medium passages', 'Long passages'],
  pos: ['Gold early in the passage', 'Gold midway', 'Gold late in the passage'],
  overlap: ['Low word overlap', 'Medium word overlap', 'High word overlap'],
};

const labelled = ({ terms, members }: Part, label: string): Candidate => ({ label, terms, members });

function thirds(compared: ComparedRuns, measure: Measure): Candidate[] {
  const parts = measureParts(compared, measure, 3).filter(({ isRest }) => !isRest);
  const labels = parts.length === 3 ? THIRDS[measure] : THIRDS[measure].toSpliced(1, 1);
  return parts.length < 2 ? [] : parts.map((part, place) => labelled(part, labels[place]));
}

function ofMetadata(compared: ComparedRuns): Candidate[] {
  const isUseful = ({ members }: Part): boolean =>
    members.length >= MIN_PASSAGES && members.length < compared.scored.all.size;
  return (
    compared.slice.meta
      .values()
      .filter(({ name }) => !namesScore(name))
      // Texts of so many values are ids or prose.
      .filter(({ type, isListed }) => isListed || type === 'number' || type === 'date')
      .map(({ name }) =>
        largest(metaParts(compared, name, 3).filter(isUseful), METADATA.values).map((part) =>
          labelled(part, part.isRest ? `No ${name}` : `${name}: ${part.name}`),
        ),
      )
      .filter((candidates) => candidates.length > 0)
      .take(METADATA.fields)
      .toArray()
      .flat()
  );
}

/** Each property alone, and within each domain. A slice that only repeats a larger one is left out. */
export function candidateSlices(compared: ComparedRuns): Candidate[] {
  const { scored } = compared;
  const every = Array.from(scored.all.members);
  const properties = [
    ...partsOf(compared, plainField('qtype')).map((part) =>
      labelled(part, part.name === 'other' ? 'No question word' : `“${part.name.replace('-', ' ')}” questions`),
    ),
    ...(Object.keys(THIRDS) as Measure[]).flatMap((measure) => thirds(compared, measure)),
    ...partsOf(compared, plainField('answerable')).map((part) => labelled(part, part.name)),
    {
      label: "Gold out of the decoder's reach",
      terms: [term('is', 'unreachable')],
      members: every.filter((question) => !scored.columns.reachable[question]),
    },
    ...ofMetadata(compared),
  ].filter(({ members }) => members.length > 0 && members.length < every.length);
  if (scored.domains.size < 2) return properties;

  const domains = partsOf(compared, plainField('domain'))
    .map((part) => ({ name: part.name, ...labelled(part, `All of ${part.name}`) }))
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
