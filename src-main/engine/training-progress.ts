import type { Progress } from '../contract/jobs.ts';
import type { LiveTraining } from '../contract/models.ts';
import { thinLosses } from '../domain/curves.ts';
import type { Schedule } from './settings.ts';
import type { History } from './saved-training.ts';

/** The time left counts the evaluations still to come, as well as the steps. */
export function trainingProgress(
  history: History,
  schedule: Schedule,
  evaluating?: { done: number; total: number },
): Progress {
  const { losses, evaluations, stepSeconds, evaluationSeconds } = history;
  const done = losses.length;
  const detail: LiveTraining = { plannedSteps: schedule.steps, losses: thinLosses(losses), evaluations };
  if (evaluating && done === 0)
    return { phase: 'Evaluating the starting model', ...evaluating, unit: 'questions', detail };

  const evaluationsLeft =
    (done < schedule.steps
      ? Math.ceil(schedule.steps / schedule.evalEvery) - Math.floor(done / schedule.evalEvery)
      : 0) + (evaluating ? 1 - evaluating.done / evaluating.total : 0);
  const secondsLeft =
    done > 0 ? ((schedule.steps - done) * stepSeconds) / done + evaluationsLeft * evaluationSeconds : undefined;
  return {
    phase: evaluating ? 'Evaluating' : 'Training',
    done,
    total: schedule.steps,
    unit: 'steps',
    secondsLeft,
    detail,
  };
}
