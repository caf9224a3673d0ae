import { experimentSpec, type ExperimentSpec } from '../../../src-main/contract/experiment-file.ts';
import { call } from '../../api/index.ts';
import { route } from '../../state/route.svelte.ts';
import { toasts } from '../../state/toasts.svelte.ts';

const FILES = [{ name: 'Experiment', extensions: ['yaml', 'yml', 'json'] }];

export const blankExperiment = (): ExperimentSpec =>
  experimentSpec.parse({ name: 'experiment', stages: [{ holdout: 0.2 }] });

/** The experiment in the builder. It is still there after a visit to another screen. */
class Draft {
  spec = $state(blankExperiment());

  /** Opens the builder, as it was left unless an experiment is given. */
  edit(spec?: ExperimentSpec): void {
    if (spec) this.spec = structuredClone(spec);
    route.go('experiments', { new: 1 });
  }

  async openFile(): Promise<void> {
    const [source] = await call('desktop.pickFiles', { title: 'Open an experiment', filters: FILES });
    if (source) this.edit(await call('experiments.read', { source }));
  }

  async saveFile(): Promise<void> {
    const name = `${this.spec.name}.yaml`;
    const file = await call('desktop.pickSavePath', { title: 'Save the experiment', filters: FILES, name });
    if (!file) return;
    await call('experiments.save', { spec: this.spec, file });
    toasts.saved(file);
  }
}

export const draft = new Draft();
