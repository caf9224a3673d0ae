/** An experiment that was paused under workspace format 1 left a state with no plan beside it. */
import { existsSync } from 'node:fs';
import { copyFile, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { RECORD_FILE, SavedTraining, type History } from '../../engine/saved-training.ts';

/** Keeps that state if it was saved on the same questions and settings, and removes it if not. */
export async function adoptOldState(folder: string, hashesAndSettings: unknown[]): Promise<void> {
  const state = new SavedTraining(folder).latest('state');
  const record = join(folder, `state-${state?.step}`, RECORD_FILE);
  const kept: string[] = [];
  if (existsSync(record)) {
    const { identity = '', history } = JSON.parse(await readFile(record, 'utf8')) as {
      identity?: string;
      history: History;
    };
    // The identity is a JSON list that starts with the starting model, which the experiment's key stands for.
    if (identity.endsWith(JSON.stringify(hashesAndSettings).slice(1))) {
      kept.push(`state-${state?.step}`, `best-${history.best?.step}`);
      if (history.best) await copyFile(record, join(folder, `best-${history.best.step}`, RECORD_FILE));
    }
  }
  for (const name of await readdir(folder)) {
    if (/^(state|best|end|model)-/.test(name) && !kept.includes(name))
      await rm(join(folder, name), { recursive: true });
  }
}
