import { META_TYPE_LABELS, type MetaType } from '../metadata.ts';
import { FIELDS, isField, runNames, valuesOf, type Vocabulary } from './fields.ts';
import { metaFieldsLike } from './meta.ts';
import { metaField, quote, scanQuery, type Range } from './syntax.ts';

const isOrdered = (type: MetaType): boolean => type === 'number' || type === 'date';

const yearsOf = (dates: string[]): string[] => dates.map((date) => date.slice(0, 4));

/** Replace the range with `insert`. */
export interface Completion extends Range {
  label: string;
  detail: string;
  insert: string;
}

/** What can be typed at the cursor: a field, a run after `@`, or a value. */
export function completeQuery(text: string, cursor: number, vocabulary: Vocabulary): Completion[] {
  const typed = scanQuery(text).find(({ from, to }) => from <= cursor && cursor <= to);
  const offer = (range: Range, start: string, options: Omit<Completion, keyof Range>[]): Completion[] => {
    const place = ({ label }: { label: string }): number => label.toLowerCase().indexOf(start.toLowerCase());
    return options
      .filter((option) => place(option) === 0 || (place(option) > 0 && start.length > 1))
      .sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)))
      .map((option) => ({ from: range.from, to: range.to, ...option }));
  };

  if (!typed?.field) {
    const word = typed && typed.values[0].text !== '-' ? typed.values[0] : { text: '', from: cursor, to: cursor };
    if (/^["“]/.test(text.slice(word.from, word.to))) return [];
    const options = Object.entries(FIELDS).map(([label, { help, takes, runs }]) => {
      return { label, detail: help, insert: label + (runs === 'two' ? '@' : takes === 'number' ? '>' : ':') };
    });
    const ofMetadata = vocabulary.meta.map(({ name, type }) => ({
      label: `meta.${name}`,
      detail: `Metadata: ${META_TYPE_LABELS[type]}`,
      insert: metaField(name) + (isOrdered(type) ? '>' : ':'),
    }));
    const usable = options.filter(({ label }) => label !== 'meta' || ofMetadata.length > 0);
    return offer(word, word.text.replace(/^meta\.["“]/i, 'meta.'), [...ofMetadata, ...usable]);
  }

  const name = typed.field.text.toLowerCase();
  if (!isField(name)) return [];
  const field = FIELDS[name];
  const isAtCursor = ({ from, to }: Range): boolean => from <= cursor && cursor <= to;
  const run = typed.runs.find(isAtCursor);
  if (run && field.runs) {
    const next = field.runs === 'two' && typed.runs.length === 1 ? '@' : field.takes === 'number' ? '>' : ':';
    const after = run.to === typed.to ? next : '';
    return offer(
      run,
      run.text,
      runNames(vocabulary).map((label) => ({ label, detail: 'Run', insert: quote(label) + after })),
    );
  }

  const value = typed.values.find(isAtCursor);
  if (!value) return [];
  const taken = typed.values.filter((other) => other !== value).map((other) => other.text);
  const isSecondRun = field.takes === 'pair' && taken.length > 0;
  const known = typed.meta
    ? metaFieldsLike(typed.meta.text, vocabulary.meta).flatMap(({ type, values }) =>
        type === 'date' ? yearsOf(values) : values,
      )
    : valuesOf(field, vocabulary);
  const options = (isSecondRun ? runNames(vocabulary) : [...new Set(known)])
    .filter((label) => !taken.includes(label))
    .map((label) => {
      const isChoice = Object.hasOwn(field.choices ?? {}, label);
      const next = field.takes === 'pair' && !isSecondRun && !isChoice ? ',' : ' ';
      return {
        label,
        detail: isChoice ? field.choices![label] : '',
        insert: quote(label) + (value.to === text.length ? next : ''),
      };
    });
  return offer(value, value.text, options);
}
