import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { openDatabase, transaction, watchTransactions } from '../../src-main/store/database.ts';
import { tempFolder } from '../support/workspace.ts';

const FIRST = `CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')`;
const SECOND = 'ALTER TABLE notes ADD COLUMN author TEXT';
const columns = (db) => db.pragma('table_info(notes)').map(({ name }) => name);

test('commits are synced, and foreign keys hold', () => {
  const db = openDatabase(tempFolder());
  const settings = ['journal_mode', 'synchronous', 'fullfsync', 'foreign_keys'].map((name) =>
    db.pragma(name, { simple: true }),
  );
  expect(settings).toEqual(['wal', 2, 1, 1]);
  db.close();
});

test('opening waits for another process that is making the same workspace', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'spanwise.db-new'), '');
  const maker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads');
    const db = new (require('better-sqlite3'))(workerData).exec('BEGIN IMMEDIATE');
    parentPort.postMessage('locked');
    setTimeout(() => db.close(), 200);`,
    { eval: true, workerData: join(folder, 'spanwise.db') },
  );
  await once(maker, 'message');
  const db = openDatabase(folder, [FIRST]);
  expect(['journal_mode', 'page_size'].map((name) => db.pragma(name, { simple: true }))).toEqual(['wal', 16384]);
  db.close();
});

test('a migration that rebuilds a table keeps the rows that refer to it', () => {
  const folder = tempFolder();
  const first = `CREATE TABLE runs (id INTEGER PRIMARY KEY); INSERT INTO runs VALUES (1);
    CREATE TABLE notes (run_id REFERENCES runs ON DELETE CASCADE); INSERT INTO notes VALUES (1)`;
  const rebuild = `CREATE TABLE next (id INTEGER PRIMARY KEY); INSERT INTO next SELECT * FROM runs;
    DROP TABLE runs; ALTER TABLE next RENAME TO runs`;
  expect(() => openDatabase(folder, [first, 'DELETE FROM runs'])).toThrow('breaks a foreign key');
  const db = openDatabase(folder, [first, rebuild]);
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ run_id: 1 }]);
  db.close();
});

test('a migration first makes a backup', () => {
  const folder = tempFolder();
  openDatabase(folder, [FIRST]).close();
  const db = openDatabase(folder, [FIRST, SECOND]);
  expect(columns(db)).toEqual(['text', 'author']);
  db.close();

  const backups = readdirSync(folder).filter((name) => name.startsWith('spanwise-format-1-'));
  expect(backups).toHaveLength(1);
  const backup = new Database(join(folder, backups[0]));
  expect(backup.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }]);
  backup.close();
});

test('a migration that fails changes nothing', () => {
  const folder = tempFolder();
  openDatabase(folder, [FIRST]).close();
  expect(() => openDatabase(folder, [FIRST, `${SECOND}; SELECT * FROM nowhere`])).toThrow('nowhere');
  const db = openDatabase(folder, [FIRST]);
  expect(columns(db)).toEqual(['text']);
  db.close();
  expect(readdirSync(folder)).toEqual(['spanwise.db']);
});

test('a workspace from a newer version is refused untouched', () => {
  const folder = tempFolder();
  openDatabase(folder, [FIRST, SECOND]).close();
  const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
  const before = contents();
  expect(() => openDatabase(folder, [FIRST])).toThrow('comes from a newer Spanwise');
  expect(contents()).toEqual(before);
});

test('a watcher hears of each outermost transaction, committed or not', () => {
  const db = openDatabase(tempFolder(), [FIRST]);
  const heard = [];
  const stop = watchTransactions((milliseconds) => heard.push(milliseconds));
  transaction(db, () => transaction(db, () => {}));
  expect(() => transaction(db, () => db.exec('DELETE FROM notes; SELECT * FROM nowhere'))).toThrow('nowhere');
  stop();
  transaction(db, () => {});
  expect(heard).toEqual([expect.any(Number), expect.any(Number)]);
  expect(db.prepare('SELECT text FROM notes').pluck().all()).toEqual(['kept']);
  db.close();
});
