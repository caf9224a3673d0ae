import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

type InFolder = { folder: string };

export const checkpointFolder = ({ folder }: InFolder, modelId: number): string =>
  join(folder, 'models', String(modelId));

export const modelsWithFolder = ({ folder }: InFolder): number[] => numberedFolders(join(folder, 'models'));

export const jobStateFolder = ({ folder }: InFolder, jobId: number): string => join(folder, 'job-state', String(jobId));

export const jobsWithState = ({ folder }: InFolder): number[] => numberedFolders(join(folder, 'job-state'));

/** The entries that are named as an id could be. The rest are the user's own. */
export function numberedFolders(parent: string): number[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => /^[1-9]\d{0,8}$/.test(name))
    .map(Number);
}
