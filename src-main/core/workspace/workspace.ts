import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Topic } from '../../contract/define.ts';
import { UserError } from '../../contract/errors.ts';
import { DATABASE_FILE, openDatabase, transaction, type Db } from '../../store/database.ts';
import { becomeOwner, type Owner } from '../../store/owners.ts';
import { bumpRevision, readRevisions } from '../../store/revisions.ts';

interface Events {
  /** From this process or another. */
  change: [topics: Topic[]];
  /** The time to stop workers and timers that outlive a call. */
  close: [];
}

/** A workspace replaces and removes the numbered folders in these two, so a new one must not find any there. */
function requireRoom(folder: string): void {
  for (const parent of ['models', 'experiments'].map((name) => join(folder, name))) {
    const taken = existsSync(parent) && readdirSync(parent).find((name) => /^[1-9]\d*$/.test(name));
    if (taken && !existsSync(join(folder, DATABASE_FILE))) {
      throw new UserError(
        'conflict',
        `${folder} is not a workspace, and a new one would write over ${join(parent, taken)}. Choose another folder.`,
      );
    }
  }
}

/** An open workspace folder, which other processes may have open too. */
export class Workspace extends EventEmitter<Events> {
  readonly folder: string;
  readonly db: Db;
  readonly owner: Owner;
  #revisions: Map<Topic, number>;

  constructor(folder: string) {
    super();
    this.setMaxListeners(0);
    this.folder = resolve(folder);
    requireRoom(this.folder);
    mkdirSync(this.folder, { recursive: true });
    this.db = openDatabase(this.folder);
    this.owner = transaction(this.db, () => becomeOwner(this.folder));
    this.#revisions = readRevisions(this.db);
  }

  /** Makes a change in one transaction, and tells every view of these topics, in any process. */
  write<Result>(topics: Topic | Topic[], change: () => Result): Result {
    const result = transaction(this.db, () => {
      for (const topic of [topics].flat()) bumpRevision(this.db, topic);
      return change();
    });
    queueMicrotask(() => this.noticeChanges());
    return result;
  }

  noticeChanges(): void {
    if (!this.db.open) return;
    const seen = this.#revisions;
    this.#revisions = readRevisions(this.db);
    const topics = [...this.#revisions].filter(([topic, revision]) => seen.get(topic) !== revision);
    if (topics.length > 0)
      this.emit(
        'change',
        topics.map(([topic]) => topic),
      );
  }

  close(): void {
    this.emit('close');
    this.db.close();
    this.owner.release();
  }
}
