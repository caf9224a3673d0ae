import { SingleBar } from 'cli-progress';
import type { Job } from '../contract/jobs.ts';
import { describeProgress } from '../present/wording.ts';

const LOG_EVERY_MS = 10_000;

/** A bar on a terminal; in a log, a line for each phase and every few seconds. */
export function progressDisplay(): { show(job: Job): void; clear(): void } {
  const bar = new SingleBar({ format: '{bar} {text}', barsize: 24, clearOnComplete: true, linewrap: true });
  let logged = { phase: 'Starting', time: Date.now() };
  return {
    show({ state, progress }) {
      if (!progress && state !== 'queued') return;
      const { phase, done = 0, total = 0 } = progress ?? { phase: 'Starting' };
      const text = progress ? describeProgress(progress) : 'Waiting for another job in this workspace';
      if (process.stderr.isTTY) {
        if (!bar.isActive) bar.start(1, 0, { text });
        bar.update(total > 0 ? done / total : 0, { text });
      } else if (phase !== logged.phase || Date.now() - logged.time > LOG_EVERY_MS) {
        console.error(text);
        logged = { phase, time: Date.now() };
      }
    },
    clear: () => bar.stop(),
  };
}
