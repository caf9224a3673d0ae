/** An export may come back edited, with Spanwise's own fields as they were written. The edits win over them. */
import type { GivenQuestion } from './given.ts';

function without(texts: string[], others: string[]): string[] {
  const known = new Set(others.map((text) => text.trim()));
  return texts.filter((text) => !known.has(text.trim()));
}

/** `shownIn` gives the answers that a record now has in its format's own fields. */
export function honourEdits(records: GivenQuestion[], shownIn: (record: GivenQuestion) => string[]): GivenQuestion[] {
  if (!records.some((record) => record.exported_answers ?? record.accepted_answers)) return records;
  // A question may take several records, each with all its accepted answers.
  const withdrawn = new Map(
    Map.groupBy(records, ({ key, text }) => key || text)
      .entries()
      .map(([id, group]) => {
        const exported = group.flatMap((record) => record.exported_answers ?? []);
        return [id, without(exported, group.flatMap(shownIn))];
      }),
  );
  return records.map((record) => {
    const { state, exported_answers: exported } = record;
    const shown = shownIn(record);
    const accepted = record.accepted_answers ?? [];
    if (!exported)
      return accepted.length > 0 ? { ...record, accepted_answers: [...accepted, ...without(shown, accepted)] } : record;

    const added = without(shown, exported);
    if (added.length === 0 && state && state !== 'answered')
      return { ...record, answers: [], scored: undefined, accepted_answers: undefined };
    // The accepted answers are other wordings of the exported gold, and go when none of it is left.
    const isReplaced =
      shown.length + exported.length > 0 && without(shown, [...exported, ...accepted]).length === shown.length;
    const kept = isReplaced ? [] : without(accepted, withdrawn.get(record.key || record.text) ?? []);
    return {
      ...record,
      state: added.length > 0 ? 'answered' : state,
      accepted_answers: kept.length > 0 ? [...kept, ...without(added, kept)] : undefined,
    };
  });
}
