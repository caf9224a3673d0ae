import type { ImportNote, NotedQuestion, Span } from './types.ts';

export const distinctSpans = (spans: Span[]): Span[] =>
  spans.length < 2 ? spans : [...new Map(spans.map((span) => [`${span.start}-${span.end}`, span])).values()];

/** One line of the import report for several findings. A flag outweighs a repair. */
export function joinNotes(notes: (ImportNote | undefined)[]): ImportNote | undefined {
  const given = notes.filter((note) => note !== undefined);
  if (given.length === 0) return undefined;
  return {
    outcome: given.some(({ outcome }) => outcome === 'flagged') ? 'flagged' : 'repaired',
    message: [...new Set(given.flatMap(({ message }) => message.split('\n')))].join('\n'),
  };
}

const DISPUTED: ImportNote = {
  outcome: 'flagged',
  message: 'One label calls this question unanswerable and another answers it. The answer is kept for scoring only.',
};

/** Joins two labellings of one question: it accepts the answers of both. */
export function mergeGold(first: NotedQuestion, second: NotedQuestion): NotedQuestion {
  const states = [first.state, second.state];
  const disputed =
    (states.includes('answered') && states.includes('unanswerable')) ||
    [first, second].some(({ note }) => note?.message.includes(DISPUTED.message));
  return {
    ...first,
    state: (['answered', 'unanswerable'] as const).find((state) => states.includes(state)) ?? 'unlabelled',
    answers: [...new Set([...first.answers, ...second.answers])],
    spans: disputed ? [] : distinctSpans([...first.spans, ...second.spans]),
    note: joinNotes([first.note, second.note, disputed ? DISPUTED : undefined]),
  };
}
