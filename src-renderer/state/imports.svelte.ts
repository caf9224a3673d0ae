import { call } from '../api/index.ts';
import { route } from './route.svelte.ts';

/** Files that were dropped or picked. The Datasets screen shows its import dialog while there are any. */
class Imports {
  paths = $state.raw<string[]>([]);

  offer(paths: string[]): void {
    if (paths.length === 0) return;
    this.paths = paths;
    route.go('datasets');
  }

  async pick(): Promise<void> {
    this.offer(await call('desktop.pickFiles', { title: 'Import datasets or predictions', multiple: true }));
  }
}

export const imports = new Imports();
