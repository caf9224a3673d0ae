import type { curveCalls } from '../../contract/curve.ts';
import type { Handlers } from '../jobs/define.ts';
import { describeCurve, latestCurve } from './describe.ts';
import { planCurve } from './plan.ts';

export const curveHandlers: Handlers<typeof curveCalls> = {
  'curve.plan': planCurve,
  'curve.get': (workspace, { id, more }) => describeCurve(workspace, id, more),
  'curve.latest': (workspace, { source }) => latestCurve(workspace, source),
};
