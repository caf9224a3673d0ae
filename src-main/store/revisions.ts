import type { Topic } from '../contract/define.ts';
import type { Db } from './database.ts';
import { prepared } from './statements.ts';

export function bumpRevision(db: Db, topic: Topic): void {
  prepared(db, 'INSERT INTO revisions VALUES (?, 1) ON CONFLICT DO UPDATE SET revision = revision + 1').run(topic);
}

export function readRevisions(db: Db): Map<Topic, number> {
  return new Map(db.prepare<[], [Topic, number]>('SELECT topic, revision FROM revisions').raw().all());
}
