import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Curves, Evaluation } from '../contract/models.ts';
import type { Network, Trainer } from '../model/network.ts';
import { writeFolder } from './durable.ts';

const HISTORY_FILE = 'history.json';
const OURS = /^(state|best)-\d+(\.partial)?$/;

/** Everything about a training so far that is not in the network or the optimiser. */
export interface History extends Curves {
  /** The best evaluation after step 0. */
  best: Evaluation | null;
  seconds: number;
  stepSeconds: number;
  windowsTrained: number;
  /** How long the latest evaluation took. */
  evaluationSeconds: number;
}

/**
 * A folder with the best weights so far (`best-STEP`) and the state to go on from (`state-STEP`). Each
 * appears whole, and the older one goes only afterwards, so a kill at any moment leaves a matching pair.
 */
export class TrainingState {
  readonly #folder: string;
  /** Stands for the starting model, data and settings: state saved under another is of no use. */
  readonly #identity: string;
  #neededByState: string[] = [];

  constructor(folder: string, identity: string) {
    this.#folder = folder;
    this.#identity = identity;
  }

  bestFolder({ step }: Evaluation): string {
    return join(this.#folder, `best-${step}`);
  }

  async restore(trainer: Trainer): Promise<History | undefined> {
    await mkdir(this.#folder, { recursive: true });
    const steps = (await readdir(this.#folder)).flatMap((name) => /^state-(\d+)$/.exec(name)?.[1] ?? []).map(Number);
    let history: History | undefined;
    if (steps.length > 0) {
      const folder = join(this.#folder, `state-${Math.max(...steps)}`);
      // The file is missing when a kill came while outdated state was being removed.
      const text = await readFile(join(folder, HISTORY_FILE), 'utf8').catch(() => '{}');
      const saved = JSON.parse(text) as { identity?: string; history: History };
      if (saved.identity === this.#identity) {
        await trainer.restoreState(folder);
        history = saved.history;
      }
    }
    await this.#keepOnly(history);
    return history;
  }

  async save(trainer: Trainer, history: History): Promise<void> {
    await writeFolder(join(this.#folder, `state-${history.losses.length}`), async (partial) => {
      await trainer.saveState(partial);
      await writeFile(join(partial, HISTORY_FILE), JSON.stringify({ identity: this.#identity, history }));
    });
    await this.#keepOnly(history);
  }

  async saveBest(network: Network, best: Evaluation): Promise<void> {
    await writeFolder(this.bestFolder(best), (partial) => network.save(partial));
    await this.#prune([...this.#neededByState, `best-${best.step}`]);
  }

  async #keepOnly(history: History | undefined): Promise<void> {
    this.#neededByState = history ? [`state-${history.losses.length}`, `best-${history.best?.step}`] : [];
    await this.#prune(this.#neededByState);
  }

  async #prune(kept: string[]): Promise<void> {
    for (const name of await readdir(this.#folder)) {
      if (OURS.test(name) && !kept.includes(name)) await rm(join(this.#folder, name), { recursive: true, force: true });
    }
  }
}
