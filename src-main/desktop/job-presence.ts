import { Notification, powerSaveBlocker, type BrowserWindow } from 'electron';
import { hasEnded, type Job } from '../contract/jobs.ts';

/** Shorter jobs end while the user still looks at them. */
const NOTIFY_AFTER_MS = 20_000;
const BAR = { hidden: -1, indeterminate: 2 };

/** Shows the jobs outside the window: keeps the machine awake, fills the task bar, and says when one ends. */
export function jobPresence(window: BrowserWindow): (jobs: Job[]) => void {
  let blocker: number | undefined;
  let running: Job[] = [];

  return (jobs) => {
    if (window.isDestroyed()) return;
    for (const job of jobs.filter((job) => hasEnded(job) && running.some(({ id }) => id === job.id))) {
      const isLong = (job.endedAt ?? 0) - (job.startedAt ?? 0) > NOTIFY_AFTER_MS;
      if (isLong && job.state !== 'cancelled' && !window.isFocused()) {
        const body = job.failure ? `Failed: ${job.failure.message}` : 'Done.';
        new Notification({ title: job.title, body }).on('click', () => window.show()).show();
      }
    }
    running = jobs.filter(({ state }) => state === 'running');

    if (running.length > 0) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
    const { done = 0, total } = running[0]?.progress ?? {};
    window.setProgressBar(running.length === 0 ? BAR.hidden : total ? done / total : BAR.indeterminate);
  };
}
