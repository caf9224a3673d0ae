// npm run test:kills -- [--kills 1000] [--seed 1] [--only ACTIVITY]
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ACTIVITIES } from './activities.ts';
import { Killer } from './killer.ts';

const USUAL_WEIGHT = 4;
/** The checks share this process, so more would only wait for it. */
const MOST_AT_ONCE = 4;

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '1000' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string', multiple: true },
  },
});
// A tiny model gains nothing from threads.
process.env.TF_NUM_INTRAOP_THREADS = '1';

const names = values.only ?? Object.keys(ACTIVITIES);
const round = Array.from({ length: USUAL_WEIGHT }, (_, turn) =>
  names.filter((name) => turn < (ACTIVITIES[name].weight ?? USUAL_WEIGHT)),
).flat();
const root = mkdtempSync(join(tmpdir(), 'spanwise-kills-'));
const killer = new Killer(root);
const tally = Object.fromEntries(names.map((name) => [name, { absent: 0, 'in part': 0, kept: 0, FAILED: 0 }]));
const total = Number(values.kills);
let begun = 0;
let failed = 0;

async function killInTurn() {
  while (begun < total) {
    const n = begun++;
    const activity = round[n % round.length];
    try {
      tally[activity][await killer.kill(activity, `${values.seed}/${n}`)]++;
    } catch (error) {
      tally[activity].FAILED++;
      failed++;
      console.error(`${activity}: ${error.message}\n`);
    }
    if (n % 100 === 99) console.error(`${n + 1} of ${total}`);
  }
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), MOST_AT_ONCE) }, killInTurn));
console.table(tally);
console.log(`${total} kills in ${Math.round(performance.now() / 1000)} s, ${failed} failed.`);
if (failed === 0) rmSync(root, { recursive: true });
process.exitCode = failed === 0 ? 0 : 1;
