import type { Failure } from '../contract/errors.ts';
import type { Job, JobState, Progress } from '../contract/jobs.ts';
import { transaction, type Db } from './database.ts';

export type StopRequest = 'paused' | 'cancelled';

export interface StoredJob extends Job {
  owner: string;
  stop: StopRequest | null;
}

export interface NewJob extends Pick<StoredJob, 'kind' | 'title' | 'input' | 'resumable' | 'owner'> {
  heavy: boolean;
}

type JsonColumn = 'input' | 'progress' | 'result' | 'failure';
type Row = Omit<StoredJob, JsonColumn | 'resumable'> & Record<JsonColumn, string | null> & { resumable: number };

const ENDED = `state IN ('done', 'failed', 'cancelled')`;
const ENDED_JOBS_LISTED = 30;

function select(db: Db, clause: string, ...values: unknown[]): StoredJob[] {
  const columns = `id, kind, title, state, resumable, owner, stop, input, progress, result, failure,
    started_at AS startedAt, ended_at AS endedAt`;
  const rows = db.prepare<unknown[], Row>(`SELECT ${columns} FROM jobs ${clause}`).all(...values);
  return rows.map((row) => ({
    ...row,
    resumable: row.resumable === 1,
    input: JSON.parse(row.input ?? 'null'),
    progress: JSON.parse(row.progress ?? 'null'),
    result: JSON.parse(row.result ?? 'null'),
    failure: JSON.parse(row.failure ?? 'null'),
  }));
}

export const getJob = (db: Db, id: number): StoredJob | undefined => select(db, 'WHERE id = ?', id)[0];

export const unfinishedJobs = (db: Db): StoredJob[] => select(db, `WHERE NOT ${ENDED} ORDER BY position`);

/** The latest, and those named however old they are. */
export function endedJobs(db: Db, also: number[] = []): StoredJob[] {
  const latestFirst = 'ORDER BY ended_at DESC, id DESC';
  const latest = `SELECT id FROM jobs WHERE ${ENDED} ${latestFirst} LIMIT ${ENDED_JOBS_LISTED}`;
  const clause = `WHERE ${ENDED} AND id IN (SELECT value FROM json_each(?) UNION SELECT id FROM (${latest})) ${latestFirst}`;
  return select(db, clause, JSON.stringify(also));
}

export function insertJob(db: Db, job: NewJob): number {
  const insert = db.prepare(`
    INSERT INTO jobs (kind, title, input, heavy, resumable, owner, position)
    SELECT ?, ?, ?, ?, ?, ?, coalesce(max(position), 0) + 1 FROM jobs`);
  const values = [job.kind, job.title, JSON.stringify(job.input), Number(job.heavy), Number(job.resumable), job.owner];
  return Number(insert.run(...values).lastInsertRowid);
}

/** Marks a queued job as running, unless it is heavy and another heavy job runs or is ahead of it. */
export function claimJob(db: Db, id: number, owner: string, resumable: boolean): boolean {
  const claim = db.prepare(`
    UPDATE jobs SET state = 'running', started_at = ?, resumable = ?, progress = NULL
    WHERE id = ? AND owner = ? AND state = 'queued' AND NOT (heavy AND EXISTS (
      SELECT 1 FROM jobs AS other WHERE other.heavy
      AND (other.state = 'running' OR (other.state = 'queued' AND other.position < jobs.position))))`);
  return claim.run(Date.now(), Number(resumable), id, owner).changes === 1;
}

export function saveProgress(db: Db, id: number, progress: Progress): void {
  db.prepare('UPDATE jobs SET progress = ? WHERE id = ?').run(JSON.stringify(progress), id);
}

export function settleJob(
  db: Db,
  id: number,
  state: JobState,
  { result, failure }: { result?: unknown; failure?: Failure } = {},
): void {
  const settle = db.prepare(
    'UPDATE jobs SET state = ?, stop = NULL, result = ?, failure = ?, ended_at = ? WHERE id = ?',
  );
  settle.run(state, JSON.stringify(result ?? null), JSON.stringify(failure ?? null), Date.now(), id);
}

export function requestStop(db: Db, id: number, stop: StopRequest): void {
  transaction(db, () => {
    const state = getJob(db, id)?.state;
    if (state === 'running') db.prepare('UPDATE jobs SET stop = ? WHERE id = ?').run(stop, id);
    else if (state === 'queued' || state === 'paused') settleJob(db, id, stop);
  });
}

export function requeueJob(db: Db, id: number, owner: string): void {
  db.prepare(
    `UPDATE jobs SET state = 'queued', owner = ?, resumable = resumable OR heavy, failure = NULL, ended_at = NULL
    WHERE id = ? AND state IN ('paused', 'failed', 'cancelled')`,
  ).run(owner, id);
}

export function swapJobs(db: Db, a: number, b: number): void {
  transaction(db, () => {
    const position = db.prepare<[number], number>('SELECT position FROM jobs WHERE id = ?').pluck();
    const first = position.get(a);
    const second = position.get(b);
    const move = db.prepare('UPDATE jobs SET position = ? WHERE id = ?');
    move.run(second, a);
    move.run(first, b);
  });
}

export function clearEndedJobs(db: Db, except: number[]): void {
  db.prepare(`DELETE FROM jobs WHERE ${ENDED} AND id NOT IN (SELECT value FROM json_each(?))`).run(
    JSON.stringify(except),
  );
}
