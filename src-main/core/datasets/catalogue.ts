import { basename, join } from 'node:path';
import { CATALOGUE, type CatalogueEntry } from '../../contract/catalogue.ts';
import type { DatasetOrigin, ImportedDataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import { cacheFolder } from '../../paths.ts';
import type { JobContext } from '../jobs/runner.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { importDataset } from './import.ts';

export function catalogueEntries(keys: string[], catalogue = CATALOGUE): CatalogueEntry[] {
  return [...new Set(keys)].map((key) => {
    const entry = catalogue.find((entry) => entry.key === key.toLowerCase());
    if (entry) return entry;
    throw new UserError(
      'not-found',
      `The catalogue has no "${key}". It has: ${catalogue.map(({ key }) => key).join(', ')}.`,
    );
  });
}

/** Downloads catalogue entries, once for all workspaces, and imports them as the domains of one dataset. */
export async function fetchCatalogue(
  workspace: Workspace,
  { keys, name }: { keys: string[]; name: string },
  job: JobContext,
  { catalogue = CATALOGUE, folder = join(cacheFolder, 'datasets') } = {},
): Promise<ImportedDataset> {
  const { download } = await import('../../hub/download.ts');
  const entries = catalogueEntries(keys, catalogue);
  const files = [];
  for (const { key, title, domain, part, url, checksum } of entries) {
    const path = await download(
      { url, checksum, file: join(folder, key, basename(url)), label: `${title} ${part}` },
      job,
    );
    const isShared = entries.some((other) => other.domain === domain && other.key !== key);
    files.push({ path, domain: isShared ? `${domain}/${part}` : domain });
  }
  const credits = entries.map(
    ({ title, part, credit, licence }) => `${title} ${part}: ${credit}. Licence: ${licence}.`,
  );
  const origin: DatasetOrigin = { kind: 'catalogue', keys: entries.map(({ key }) => key), summary: credits.join('\n') };
  return importDataset(workspace, { name, files, origin }, job);
}
