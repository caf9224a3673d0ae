import { FIELDS, isField, runNames, valuesOf, type Vocabulary } from './fields.ts';
import { quote, scanQuery, type Range } from './syntax.ts';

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
    return offer(word, word.text, options);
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
  const options = (isSecondRun ? runNames(vocabulary) : valuesOf(field, vocabulary))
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
