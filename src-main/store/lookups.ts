import type { Db } from './database.ts';

export type Looked = Map<string, string | null>;

/** Those of the inputs that this model or vector file has answered before. */
export function readLookups(db: Db, source: string, inputs: string[]): Looked {
  const select = db
    .prepare<[string, string], string | null>('SELECT output FROM lookups WHERE source = ? AND input = ?')
    .pluck();
  const known: Looked = new Map();
  for (const input of inputs) {
    const output = select.get(source, input);
    if (output !== undefined) known.set(input, output);
  }
  return known;
}

export function saveLookups(db: Db, source: string, answers: Looked): void {
  const insert = db.prepare('INSERT OR IGNORE INTO lookups VALUES (?, ?, ?)');
  for (const [input, output] of answers) insert.run(source, input, output);
}
