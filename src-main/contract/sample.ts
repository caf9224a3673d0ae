import { z } from 'zod';
import { noInput, returning } from './define.ts';
import { DEFAULT_MODEL, modelRef } from './models.ts';

export interface Sample {
  trainId: number;
  devId: number;
}

export const sampleJobs = {
  /** Adds whatever part of the sample the workspace lacks. */
  'sample.load': returning<Sample>()(noInput),
  /** Predicts on the dev part, fine-tunes on the train part, and predicts again. */
  'sample.tune': returning<{ modelId: number; runIds: [before: number, after: number] }>()(
    z.object({ from: modelRef.default(DEFAULT_MODEL) }),
  ),
};
