import type { Progress } from '../contract/jobs.ts';
import type { LiveTraining } from '../contract/models.ts';
import { thinLosses } from '../qa/curves.ts';
import type { Plan } from './settings.ts';
import type { History } from './training-state.ts';

/** The time left counts the evaluations still to come, as well as the steps. */
export function trainingProgress(history: History, plan: Plan, evaluating?: { done: number; total: number }): Progress {
  const { losses, evaluations, stepSeconds, evaluationSeconds } = history;
  const done = losses.length;
  const detail: LiveTraining = { plannedSteps: plan.steps, losses: thinLosses(losses), evaluations };
  if (evaluating && done === 0)
    return { phase: 'Evaluating the starting model', ...evaluating, unit: 'questions', detail };

  const evaluationsLeft =
    (done < plan.steps ? Math.ceil(plan.steps / plan.evalEvery) - Math.floor(done / plan.evalEvery) : 0) +
    (evaluating ? 1 - evaluating.done / evaluating.total : 0);
  const secondsLeft =
    done > 0 ? ((plan.steps - done) * stepSeconds) / done + evaluationsLeft * evaluationSeconds : undefined;
  return { phase: evaluating ? 'Evaluating' : 'Training', done, total: plan.steps, unit: 'steps', secondsLeft, detail };
}
