import type { Progress } from '../../contract/jobs.ts';

const SAVE_EVERY_MS = 300;

export interface ProgressMeter {
  report(progress: Progress): void;
  stop(): void;
}

/** Adds the time left to a job's reports, and passes on the latest a few times a second. */
export function progressMeter(save: (progress: Progress) => void, now: () => number = Date.now): ProgressMeter {
  let latest: Progress | undefined;
  let phaseStart = { time: 0, done: 0 };
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  const flush = (): void => {
    clearTimeout(timer);
    timer = undefined;
    if (latest) save(latest);
  };

  return {
    report(progress) {
      if (stopped) return;
      const { phase, done = 0, total } = progress;
      if (phase !== latest?.phase || done < (latest.done ?? 0)) phaseStart = { time: now(), done };
      const secondsEach = (now() - phaseStart.time) / 1000 / (done - phaseStart.done);
      const estimate = total !== undefined && done > phaseStart.done ? secondsEach * (total - done) : undefined;
      latest = {
        ...progress,
        secondsLeft: progress.secondsLeft ?? estimate,
        detail: progress.detail ?? latest?.detail,
      };
      timer ??= setTimeout(flush, SAVE_EVERY_MS);
    },
    stop() {
      stopped = true;
      if (timer) flush();
    },
  };
}
