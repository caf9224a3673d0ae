import { join } from 'node:path';
import envPaths from 'env-paths';

/** Node runs the source as it is; the window and installed copies run the bundles in `out/main`. */
const isSource = import.meta.filename.endsWith('.ts');
const user = envPaths('spanwise', { suffix: '' });

export const appRoot = join(import.meta.dirname, isSource ? '..' : '../..');
const isPackaged = appRoot.endsWith('app.asar');
export const resourcesFolder = join(isPackaged ? `${appRoot}.unpacked` : appRoot, 'resources');
export const defaultWorkspace = join(user.data, 'workspace');
export const cacheFolder = process.env.SPANWISE_CACHE ?? user.cache;

/** TensorFlow and Electron: inside a packaged app, else where set-up puts them. */
export const runtimeFolder = isPackaged
  ? join(appRoot, '../runtime')
  : (process.env.SPANWISE_RUNTIME ?? join(user.cache, 'runtime'));

export const workerEntry = join(import.meta.dirname, isSource ? 'worker/main.ts' : 'worker.js');
export const parquetEntry = join(import.meta.dirname, isSource ? 'formats/tables/parquet-thread.ts' : 'parquet.js');
export const workbookEntry = join(import.meta.dirname, isSource ? 'formats/tables/xlsx-thread.ts' : 'workbook.js');
