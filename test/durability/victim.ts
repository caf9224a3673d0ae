// Does one activity, says "done" once the core has acknowledged it, and is killed with its workers on the way.
// A moment is a commit or a change to a file. The kill comes `delay` ms after moment number `after`; without those,
// the victim runs to its end and says when its moments were.
import { once } from 'node:events';
import { existsSync, watch, writeSync } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

const { activity, places, after, delay } = JSON.parse(process.argv[2]);

// A thread of its own, so that the kill can fall in the middle of a statement or a commit.
const trigger = new Int32Array(new SharedArrayBuffer(4));
const killer = new Worker(
  `const { parentPort, workerData: { trigger, delay } } = require('node:worker_threads');
  parentPort.postMessage('ready');
  Atomics.wait(trigger, 0, 0);
  Atomics.wait(trigger, 0, 1, delay);
  process.kill(-process.pid, 'SIGKILL');`,
  { eval: true, workerData: { trigger, delay } },
);
const isReady = once(killer, 'message');

enableCompileCache();
const { Core } = await import('../../src-main/core/index.ts');
const { watchTransactions } = await import('../../src-main/store/database.ts');
const { ACTIVITIES } = await import('./activities.ts');
await isReady;

const die = () => process.kill(-process.pid, 'SIGKILL');
const moments = [];
function moment() {
  if (moments.push(performance.now()) - 1 !== after) return;
  if (delay === 0) die();
  Atomics.store(trigger, 0, 1);
  Atomics.notify(trigger, 0);
}

const { act, startsFrom } = ACTIVITIES[activity];
let core = startsFrom ? undefined : new Core(places.workspace);
watchTransactions(moment);
for (const folder of [places.out, join(places.workspace, 'models')]) if (existsSync(folder)) watch(folder, moment);
moment();
core ??= new Core(places.workspace);
await act(core, places);
writeSync(1, `${JSON.stringify({ done: performance.now(), moments })}\n`);
die();
