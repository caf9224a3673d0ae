/**
 * Every annotation is a value in a slot, and null is its absence. That one form lets the history undo any
 * edit by putting the earlier value back.
 */
import { MAX_TAG_LENGTH } from '../contract/annotations.ts';
import { TAG_IN_USE, tagNamed, type StoredTag } from './annotations.ts';
import type { Db } from './database.ts';
import { isLiving } from './living.ts';
import { prepared } from './statements.ts';

/** The history stores these words: an acceptance is a 'verdict' there, as in the name of its table. */
export type SlotKind = 'tag' | 'tagging' | 'note' | 'verdict' | 'gold' | 'review';

export interface Slot {
  kind: SlotKind;
  questionId: number | null;
  runId: number | null;
  /** A tag's id, or the normalised text of an accepted answer. */
  key: string;
}

const QUESTION = 'question_id = @questionId';
/** The plus keeps SQLite from searching by run, where every note on a question itself has the same null. */
const TARGET = `${QUESTION} AND +run_id IS @runId`;
const TAG_ID = 'CAST(@key AS INTEGER)';

const SQL: Record<SlotKind, { rows: string; value: string; put: string }> = {
  tag: {
    rows: `tags WHERE id = ${TAG_ID} AND NOT removed`,
    value: `json_object('name', name, 'description', description, 'position', position)`,
    put: `tags (id, name, description, position) VALUES (@id, @name, @description, @position)
      ON CONFLICT (id) DO UPDATE SET name = @name, description = @description, position = @position, removed = 0`,
  },
  tagging: {
    rows: `taggings WHERE ${TARGET} AND tag_id = ${TAG_ID}`,
    value: `''`,
    put: `taggings SELECT @questionId, @runId, id FROM tags WHERE id = ${TAG_ID} ON CONFLICT DO NOTHING`,
  },
  note: {
    rows: `notes WHERE ${TARGET}`,
    value: 'text',
    put: 'notes VALUES (@questionId, @runId, @value) ON CONFLICT DO UPDATE SET text = excluded.text',
  },
  verdict: {
    rows: `verdicts WHERE ${QUESTION} AND normalized = @key`,
    value: 'text',
    put: 'verdicts VALUES (@questionId, @key, @value) ON CONFLICT DO UPDATE SET text = excluded.text',
  },
  gold: {
    rows: `gold_corrections WHERE ${QUESTION}`,
    value: `json_object('state', state, 'answers', json(answers), 'spans', json(spans))`,
    put: `gold_corrections VALUES (@questionId, @value ->> 'state', @value -> 'answers', @value -> 'spans')
      ON CONFLICT DO UPDATE SET state = excluded.state, answers = excluded.answers, spans = excluded.spans`,
  },
  review: {
    rows: `reviews WHERE ${QUESTION}`,
    value: `''`,
    put: 'reviews VALUES (@questionId) ON CONFLICT DO NOTHING',
  },
};

export function readSlot(db: Db, slot: Slot): string | null {
  const { value, rows } = SQL[slot.kind];
  return prepared<object, string>(db, `SELECT ${value} FROM ${rows}`).pluck().get(slot) ?? null;
}

export function writeSlot(db: Db, slot: Slot, value: string | null): void {
  if (slot.kind === 'tag') return writeTag(db, Number(slot.key), value);
  const { rows, put } = SQL[slot.kind];
  prepared(db, value === null ? `DELETE FROM ${rows}` : `INSERT INTO ${put}`).run({ ...slot, value });
  // Undo may bring back a tagging whose tag went while the question was in the trash.
  if (slot.kind === 'tagging' && value !== null) {
    prepared(db, `UPDATE tags SET removed = 0 WHERE id = ${TAG_ID} AND removed`).run(slot);
  }
}

function writeTag(db: Db, id: number, value: string | null): void {
  if (value === null) {
    prepared(db, `UPDATE tags SET removed = 1 WHERE id = ? AND NOT ${TAG_IN_USE}`).run(id);
    return;
  }
  const tag = { ...(JSON.parse(value) as Omit<StoredTag, 'id'>), id };
  const holder = tagNamed(db, tag.name);
  // A deleted tag gives up its name. One that a restore has brought back keeps it.
  if (holder && holder.id !== id) {
    const spare = freeTagName(db, tag.name);
    if (holder.removed) prepared(db, 'UPDATE tags SET name = ? WHERE id = ?').run(spare, holder.id);
    else tag.name = spare;
  }
  prepared(db, `INSERT INTO ${SQL.tag.put}`).run(tag);
}

function freeTagName(db: Db, wanted: string): string {
  for (let number = 2; ; number++) {
    const name = `${wanted.slice(0, MAX_TAG_LENGTH - `-${number}`.length)}-${number}`;
    if (!tagNamed(db, name)) return name;
  }
}

/** The slots of a tag's taggings outside the trash. */
export function taggingSlots(db: Db, tagId: number): Slot[] {
  return prepared<[number], Slot>(
    db,
    `SELECT 'tagging' AS kind, question_id AS questionId, run_id AS runId, CAST(tag_id AS TEXT) AS key
    FROM taggings WHERE tag_id = ? AND ${isLiving('taggings')}`,
  ).all(tagId);
}
