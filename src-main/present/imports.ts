/** What an import found, in the same words in the window and on the command line. */
import type { Dataset, ImportedDataset, ImportedPredictions } from '../contract/datasets.ts';
import { isFreeForm } from '../domain/containment.ts';
import { count, plural, score } from './wording.ts';

export function describeContents({ questions, passages, domains, current }: Dataset): string {
  if (questions === 0) return `${plural(passages, 'passage')}, with no questions`;
  const { unanswerable, unlabelled, rejected } = current;
  const states = Object.entries({ unanswerable, unlabelled, rejected }).flatMap(([state, size]) =>
    size === 0 ? [] : `${size === questions ? 'all' : count(size)} ${state}`,
  );
  const spread = domains.length > 1 ? ` in ${plural(domains.length, 'domain')}` : '';
  return `${plural(questions, 'question')} on ${plural(passages, 'passage')}${spread}${states.length > 0 ? ` (${states.join(', ')})` : ''}`;
}

/** What an import made of blank answers. Nothing where there were none, or where no question has a label. */
export function describeBlanks({ blanks, questions, unlabelled }: ImportedDataset): string | undefined {
  const parts = Object.entries(blanks).flatMap(([state, size]) =>
    size === 0 ? [] : `${plural(size, 'blank answer')} became ${state}`,
  );
  return parts.length === 0 || unlabelled === questions ? undefined : `${parts.join(', and ')}.`;
}

export function describeRun(run: ImportedPredictions): string {
  const { name, answered, matchedBy, em, f1, contains, notSpans } = run;
  const matched = matchedBy === 'question' ? ', matched by question' : '';
  const scores = em === null ? '' : `, EM ${score(em, 2)}, F1 ${score(f1, 2)}`;
  const advice =
    contains !== null && isFreeForm(run)
      ? ` ${count(notSpans)} are not spans, so go by contains: ${score(contains, 2)}.`
      : '';
  return `Imported ${name}: ${plural(answered, 'answer')}${matched}${scores}.${advice}`;
}

/** A line each for missing, unknown and repeated ids, naming up to `named` of them. */
export function describeIdProblems(result: ImportedPredictions, named: number): string[] {
  const given = result.matchedBy === 'id' ? 'id' : 'question';
  const problems: [number, string[], string][] = [
    [result.missing, result.missingIds, `${plural(result.missing, 'question')} without a prediction, scored 0`],
    [
      result.unknown,
      result.unknownIds,
      `${plural(result.unknown, given)} not in the dataset${given === 'id' ? '' : ' or on several of its passages'}, left out`,
    ],
    [result.repeated, result.repeatedIds, `${plural(result.repeated, given)} repeated, the last answer kept`],
  ];
  return problems
    .filter(([size]) => size > 0)
    .map(([size, ids, what]) => {
      const shown = ids.slice(0, named);
      return `${what}: ${shown.join(', ')}${size > shown.length ? ` and ${count(size - shown.length)} more` : ''}.`;
    });
}
