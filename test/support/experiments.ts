import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './workspace.ts';

export function experimentFile(text, name = 'study.yaml') {
  const file = join(tempFolder(), name);
  writeFileSync(file, text);
  return file;
}

/** Runs an experiment to its end, failed trials or not. */
export async function runExperiment(core, spec) {
  const { id } = await core.call('experiments.create', { spec });
  return resumeExperiment(core, { id });
}

export async function resumeExperiment(core, input) {
  const job = await core.call('jobs.wait', { id: (await core.call('experiments.start', input)).id });
  return { job, ...(await core.call('experiments.get', { id: input.id })) };
}
