import { experimentSpec, type DataRef, type ExperimentSpec } from '../../../src-main/contract/experiment-file.ts';
import { call } from '../../api/index.ts';
import { snapshot } from '../../api/snapshot.svelte.ts';
import { route } from '../../state/route.svelte.ts';
import { toasts } from '../../state/toasts.svelte.ts';

const FILES = [{ name: 'Experiment', extensions: ['yaml', 'yml', 'json'] }];

const blankExperiment = (): ExperimentSpec =>
  experimentSpec.parse({ name: 'experiment', stages: [{ augment: { spare: true } }] });
const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The model and the data, which are the user's to choose whatever the preset. */
const CHOICES = ['from', 'data', 'val'] as const;
type Choices = Partial<Record<(typeof CHOICES)[number], DataRef>>;

/** Those of the latest experiment, or else of the latest training. */
async function lastChoices(): Promise<Partial<ExperimentSpec>> {
  const datasets = (await call('datasets.list', {})).filter(({ questions }) => questions > 0);
  const latest = (await call('experiments.list', {})).at(0);
  if (latest) {
    const { from, data, val, evaluate } = (await call('experiments.get', { id: latest.id })).spec;
    const ifHere = (ref: DataRef | undefined): string | undefined => datasets.find(({ name }) => name === ref)?.name;
    return { from, data: ifHere(data), val: ifHere(val), evaluate: evaluate.filter(ifHere) };
  }
  const { from, datasetId, validationId } = await call('trainings.suggest', {});
  const models = await call('models.list', {});
  const nameOf = (wanted: unknown): string | undefined => datasets.find(({ id }) => id === wanted)?.name;
  return {
    from: models.find(({ id }) => id === from)?.name ?? String(from),
    data: nameOf(datasetId),
    val: nameOf(validationId),
  };
}

function numbered(stem: string, others: { name: string }[]): string {
  let number = others.length + 1;
  while (others.some(({ name }) => name === stem + number)) number++;
  return stem + number;
}

/** The experiment in the builder. It is still there after a visit to another screen. */
class Draft {
  spec = $state(blankExperiment());
  #preset = $state.raw<ExperimentSpec>();
  #isFresh = true;
  /** What rows and the sweep call each stage that has been renamed. */
  readonly #stageNames = new WeakMap<object, string>();

  /** The model and data that the preset names, where the user's stand in for them. */
  readonly presetsOwn: Choices = $derived.by(() => {
    const blank = blankExperiment();
    const preset = this.#preset ?? blank;
    const differing = CHOICES.filter(
      (key) => !isEqual(preset[key], blank[key]) && !isEqual(preset[key], this.spec[key]),
    );
    return Object.fromEntries(differing.map((key) => [key, preset[key]]));
  });

  /** Opens the builder, as it was left unless an experiment is given. */
  edit(spec?: ExperimentSpec): void {
    if (spec) {
      this.spec = structuredClone(spec);
      this.#preset = undefined;
      this.#isFresh = false;
    }
    route.go('experiments', { new: 1 });
  }

  /** Fills a builder that has not been used yet with the model and data that the user last chose. */
  async recallChoices(): Promise<void> {
    if (!this.#isFresh) return;
    this.#isFresh = false;
    const choices = await lastChoices();
    if (isEqual(this.spec, blankExperiment())) Object.assign(this.spec, choices);
  }

  /** Takes its stages and rows. Its datasets only fill in where the user has chosen none. */
  startFrom(preset: ExperimentSpec | undefined): void {
    const { name, from, evaluate, ...mine } = snapshot(this.spec);
    const before = this.#preset ?? blankExperiment();
    const next = { ...structuredClone(preset ?? blankExperiment()), from, evaluate, keep: mine.keep };
    if (name !== before.name) next.name = name;
    for (const key of ['data', 'val'] as const) {
      if (mine[key] !== undefined && !isEqual(mine[key], before[key])) next[key] = mine[key];
    }
    this.spec = next;
    this.#preset = preset;
  }

  addStage(): void {
    const { stages } = this.spec;
    stages.push({ ...blankExperiment().stages[0], name: numbered('stage-', stages) });
  }

  /** Rows and the sweep follow. A name that another stage has would mix their settings, so they wait for the next. */
  renameStage(index: number, name: string): void {
    const stage = this.spec.stages[index];
    const known = this.#stageNames.get(stage) ?? stage.name;
    const isTaken = this.spec.stages.some((other) => other !== stage && other.name === name);
    if (!isTaken) this.#readdress(known, name);
    this.#stageNames.set(stage, isTaken ? known : name);
    stage.name = name;
  }

  removeStage(index: number): void {
    const [stage] = this.spec.stages.splice(index, 1);
    this.#readdress(this.#stageNames.get(stage) ?? stage.name, null);
  }

  /** Moves the settings that rows and the sweep give one stage to another name, or drops them. */
  #readdress(stage: string, name: string | null): void {
    const moved = <Value>(settings: Record<string, Value>): Record<string, Value> => {
      const entries = Object.entries(settings).flatMap(([key, value]): [string, Value][] => {
        if (!key.startsWith(`${stage}.`)) return [[key, value]];
        return name === null ? [] : [[name + key.slice(stage.length), value]];
      });
      return Object.fromEntries(entries);
    };
    for (const row of this.spec.rows) row.set = moved(row.set);
    this.spec.sweep.settings = moved(this.spec.sweep.settings);
  }

  addRow(): void {
    this.spec.rows.push({ name: numbered('row ', this.spec.rows), set: {} });
  }

  renameRow(index: number, name: string): void {
    const row = this.spec.rows[index];
    if (this.spec.rows.find((other) => other.name === this.spec.baseline) === row) this.spec.baseline = name;
    row.name = name;
  }

  removeRow(index: number): void {
    const [{ name }] = this.spec.rows.splice(index, 1);
    if (this.spec.baseline === name) this.spec.baseline = undefined;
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
