/**
 * Every annotation is a value in a slot, and null is its absence. That one form lets the history undo any
 * edit by putting the earlier value back.
 */
import type { Db } from './database.ts';

export type SlotKind = 'tag' | 'tagging' | 'note' | 'verdict' | 'gold' | 'review';

export interface Slot {
  kind: SlotKind;
  questionId: number | null;
  runId: number | null;
  /** A tag's id, or a verdict's normalised answer. */
  key: string;
}

export interface Slots {
  read(slot: Slot): string | null;
  write(slot: Slot, value: string | null): void;
}

const QUESTION = 'question_id = @questionId';
const TARGET = `${QUESTION} AND run_id IS @runId`;
const TAG_ID = 'CAST(@key AS INTEGER)';

const SQL: Record<SlotKind, { rows: string; value: string; put: string }> = {
  tag: {
    rows: `tags WHERE id = ${TAG_ID}`,
    value: `json_object('name', name, 'description', description, 'position', position)`,
    put: `tags VALUES (${TAG_ID}, @value ->> 'name', @value ->> 'description', @value ->> 'position')
      ON CONFLICT (id) DO UPDATE SET name = excluded.name, description = excluded.description, position = excluded.position`,
  },
  tagging: {
    rows: `taggings WHERE ${TARGET} AND tag_id = ${TAG_ID}`,
    value: `''`,
    put: `taggings VALUES (@questionId, @runId, ${TAG_ID}) ON CONFLICT DO NOTHING`,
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

/** Prepares each statement once, so that one edit can touch a whole slice. */
export function openSlots(db: Db): Slots {
  const statements = new Map<string, ReturnType<typeof db.prepare<[object]>>>();
  const prepared = (sql: string): ReturnType<typeof db.prepare<[object]>> =>
    statements.get(sql) ?? statements.set(sql, db.prepare<[object]>(sql)).get(sql)!;
  return {
    read(slot) {
      const { value, rows } = SQL[slot.kind];
      return (prepared(`SELECT ${value} FROM ${rows}`).pluck().get(slot) as string | undefined) ?? null;
    },
    write(slot, value) {
      const { rows, put } = SQL[slot.kind];
      prepared(value === null ? `DELETE FROM ${rows}` : `INSERT INTO ${put}`).run({ ...slot, value });
    },
  };
}
