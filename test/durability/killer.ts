/**
 * Kills Spanwise in the middle of a write, and opens the workspace again. It must hold what it held before the write
 * or, surely if the write was acknowledged, what an undisturbed one leaves: not a row or a file more or less.
 * Trying again must then give the latter.
 */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { Core } from '../../src-main/core/index.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { ACTIVITIES, furnish } from './activities.ts';
import { contentsOf, outputsOf } from './contents.ts';

async function withCore(folder, use) {
  const core = new Core(folder);
  try {
    await use(core);
    await core.tidy();
  } finally {
    await core.close();
  }
}

/** Gives what the victim said, if it got as far as being acknowledged. */
async function runVictim(order) {
  const args = [join(import.meta.dirname, 'victim.ts'), JSON.stringify(order)];
  const victim = spawn(process.execPath, args, { detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const [said, complaint, [, signal]] = await Promise.all([
    text(victim.stdout),
    text(victim.stderr),
    once(victim, 'close'),
  ]);
  assert.equal(signal, 'SIGKILL', complaint);
  return said ? JSON.parse(said) : undefined;
}

async function stateOf({ workspace, out }) {
  const { contents, paused } = await contentsOf(workspace);
  return { state: { ...contents, outputs: await outputsOf(out) }, paused };
}

export class Killer {
  #root;
  #furnished;
  #rehearsals = new Map();

  /** Works in this empty folder. */
  constructor(root) {
    this.#root = root;
  }

  /** Tells whether the write had been lost whole or kept whole, or, for a job that makes several things in turn, in part. */
  async kill(activity, seed) {
    const { keepsFinishedParts, isNoJob, act } = ACTIVITIES[activity];
    const { start, before, after, gaps } = await this.#rehearsal(activity);
    // Every gap between two moments is as likely as any other, however short it is.
    const random = seededRandom('kill', activity, seed);
    const moment = Math.floor(random() * gaps.length);
    const delay = random() < 0.25 && moment > 0 ? 0 : random() * gaps[moment];

    const places = this.#places(start);
    const where = `"${activity}", seed ${seed}, killed ${delay.toFixed(1)} ms after moment ${moment}`;
    try {
      const acknowledged = await runVictim({ activity, places, after: moment, delay });
      const { state, paused } = await stateOf(places);
      const isKept = isDeepStrictEqual(state, after);
      if (acknowledged) assert.deepEqual(state, after);
      else if (!isKept && !keepsFinishedParts) assert.deepEqual(state, before);

      if (!isKept) {
        await withCore(places.workspace, async (core) => {
          if (isNoJob || paused.length === 0) return act(core, places);
          await core.call('jobs.resume', { id: paused[0] });
          assert.equal((await core.call('jobs.wait', { id: paused[0] })).state, 'done');
        });
        assert.deepEqual((await stateOf(places)).state, after);
      }
      rmSync(places.folder, { recursive: true });
      return isKept ? 'kept' : isDeepStrictEqual(state, before) ? 'absent' : 'in part';
    } catch (cause) {
      throw new Error(`${where}, in ${places.folder}: ${cause.message}`, { cause });
    }
  }

  /** A folder with a workspace and room for exports; a copy of another if one is given. */
  #places(original) {
    const folder = mkdtempSync(join(this.#root, 'case-'));
    if (original) cpSync(original.folder, folder, { recursive: true });
    const places = { workspace: join(folder, 'workspace'), out: join(folder, 'out'), inputs: join(this.#root, 'in') };
    for (const place of Object.values(places)) mkdirSync(place, { recursive: true });
    return { folder, ...places };
  }

  async #furnish() {
    const places = this.#places();
    await writeTinyModel(join(places.inputs, 'tiny'), { config: { n_layers: 1 } });
    await withCore(places.workspace, (core) => furnish(core, places));
    return places;
  }

  #rehearsal(activity) {
    if (!this.#rehearsals.has(activity)) this.#rehearsals.set(activity, this.#rehearse(activity));
    return this.#rehearsals.get(activity);
  }

  /** Does the activity once undisturbed, to learn what it changes and when. */
  async #rehearse(activity) {
    const { prepare, startsFrom } = ACTIVITIES[activity];
    const start = this.#places(startsFrom ? undefined : await (this.#furnished ??= this.#furnish()));
    if (startsFrom === 'format 1') {
      const packed = readFileSync(join(import.meta.dirname, '../fixtures/format-1.db.gz'));
      writeFileSync(join(start.workspace, 'spanwise.db'), gunzipSync(packed));
    }
    if (prepare) await withCore(start.workspace, (core) => prepare(core, start));
    const { state: before } = await stateOf(this.#places(start));

    const places = this.#places(start);
    const { moments, done } = await runVictim({ activity, places });
    const { state: after } = await stateOf(places);
    if (!startsFrom) assert.notDeepEqual(after, before, `"${activity}" changes nothing that the test can see`);
    return { start, before, after, gaps: moments.map((time, i) => (moments[i + 1] ?? done) - time) };
  }
}
