import type { calls, jobKinds } from '../contract/index.ts';
import type { Handlers, Runners } from './define.ts';
import { jobHandlers } from './jobs/handlers.ts';

export const handlers: Handlers<typeof calls> = {
  ...jobHandlers,
};

export const runners: Runners<typeof jobKinds> = {
};
