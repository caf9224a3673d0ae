<script lang="ts">
  import { untrack } from 'svelte';
  import type { Dataset } from '../../../src-main/contract/datasets.ts';
  import type { ParsedOf } from '../../../src-main/contract/define.ts';
  import { toFailure } from '../../../src-main/contract/errors.ts';
  import { DEFAULT_MODEL, trainingSettings, type modelJobs, type ModelRef } from '../../../src-main/contract/models.ts';
  import { count, plural } from '../../../src-main/present/wording.ts';
  import { startJob } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import { route } from '../../state/route.svelte.ts';
  import ModelField from './ModelField.svelte';
  import NumberField from './NumberField.svelte';
  import RuntimeNotice from './RuntimeNotice.svelte';
  import WindowFields from './WindowFields.svelte';
  import { unusedName } from './names.ts';

  type Choices = ParsedOf<typeof modelJobs.train>;

  interface Props {
    datasets: Dataset[];
    takenNames: string[];
    /** The form starts from this earlier training's choices. */
    like?: Choices;
  }
  const { datasets, takenNames, like }: Props = $props();

  const DEFAULTS = trainingSettings.parse({});
  const runtime = query('runtime.describe', () => ({}));
  const trainable = $derived(datasets.filter((dataset) => dataset.trainable > 0));
  const labelled = $derived(datasets.filter(({ current }) => current.labelled > 0));

  /** The first of the wanted datasets that is there, else the latest whose name suggests the purpose. */
  function choose(among: Dataset[], wanted: (number | null | undefined)[], purpose: RegExp): number | undefined {
    return (
      wanted.find((id) => among.some((dataset) => dataset.id === id)) ??
      among.findLast(({ name }) => purpose.test(name))?.id
    );
  }

  function initial(): { from: ModelRef; datasetId: number; validationId: number | null; settings: typeof DEFAULTS } {
    const datasetId =
      choose(trainable, [route.id('data'), route.id('dataset'), like?.datasetId], /train/i) ?? trainable[0].id;
    const others = labelled.filter(({ id }) => id !== datasetId);
    const validationId =
      like && !like.validationId
        ? null
        : choose(others, [route.id('val'), like?.validationId], /(\b|_)(val(id(ation)?)?|dev)(\b|_)/i);
    const from = route.id('from') ?? like?.from ?? DEFAULT_MODEL;
    return { from, datasetId, validationId: validationId ?? null, settings: { ...(like?.settings ?? DEFAULTS) } };
  }

  const form = $state(initial());
  let name = $state(untrack(() => like?.name ?? ''));
  let error = $state('');
  const data = $derived(trainable.find(({ id }) => id === form.datasetId));
  const suggestedName = $derived(unusedName(`${data?.name ?? 'model'}-tuned`, takenNames));

  async function start(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    try {
      const job = await startJob('train', {
        ...form,
        name: name.trim() || suggestedName,
        validationId: form.validationId ?? undefined,
      });
      route.go('train', { job: job.id });
    } catch (thrown) {
      error = toFailure(thrown).message;
    }
  }
</script>

<form class="stack" aria-label="New training" onsubmit={start}>
  <h2>New training</h2>
  <RuntimeNotice runtime={runtime.value} />
  <div class="pair">
    <ModelField label="Start from" bind:value={form.from} />
    <label class="field"><span>Name</span><input placeholder={suggestedName} bind:value={name} /></label>
    <label class="field">
      <span>Training set</span>
      <select bind:value={form.datasetId}>
        {#each trainable as dataset (dataset.id)}<option value={dataset.id}>{dataset.name}</option>{/each}
      </select>
      {#if data}<small>
          {data.trainable < data.questions ? `${count(data.trainable)} of ` : ''}{plural(data.questions, 'question')} to train
          on.
        </small>{/if}
    </label>
    <label class="field">
      <span>Validation set</span>
      <select bind:value={form.validationId}>
        <option value={null}>None</option>
        {#each labelled as { id, name } (id)}<option value={id} disabled={id === form.datasetId}>{name}</option>{/each}
      </select>
      <small>
        {form.validationId
          ? 'The checkpoint with the best F1 on it is kept.'
          : 'Without one, the last checkpoint is kept.'}
      </small>
    </label>
  </div>
  <div class="fields">
    <NumberField label="Learning rate" min={0} placeholder="3e-5" bind:value={form.settings.learningRate} />
    <NumberField
      label="Epochs"
      min={0}
      placeholder={String(DEFAULTS.epochs)}
      disabled={form.settings.maxSteps !== undefined}
      bind:value={form.settings.epochs}
    />
    <NumberField
      label="Steps"
      help="Exactly this many steps, in place of epochs"
      whole
      min={1}
      placeholder="By epochs"
      bind:value={form.settings.maxSteps}
    />
    <NumberField
      label="Batch size"
      help="Windows in a step"
      whole
      min={1}
      placeholder={String(DEFAULTS.batchSize)}
      bind:value={form.settings.batchSize}
    />
    <NumberField
      label="Frozen layers"
      help="Above 0, the embeddings and this many of the lowest layers stay as they are"
      whole
      min={0}
      placeholder="0"
      bind:value={form.settings.freeze}
    />
  </div>
  <details>
    <summary>Advanced</summary>
    <div class="fields">
      <NumberField
        label="Evaluate every"
        help="Steps between evaluations: 50, or an epoch if that is sooner"
        whole
        min={1}
        placeholder="Automatic"
        bind:value={form.settings.evalEvery}
      />
      <NumberField
        label="Early stopping"
        help="Stops after this many evaluations without a better F1"
        whole
        min={1}
        placeholder="Off"
        disabled={!form.validationId}
        bind:value={form.settings.patience}
      />
      <NumberField
        label="Warm-up share"
        help="Share of the steps, from 0 to 1, over which the learning rate rises"
        min={0}
        max={1}
        placeholder="0"
        bind:value={form.settings.warmup}
      />
      <label class="field">
        <span>Rate decay</span>
        <select bind:value={form.settings.decay}>
          <option value="none">None</option><option value="linear">Linear</option>
        </select>
      </label>
      <NumberField label="Weight decay" min={0} placeholder="0" bind:value={form.settings.weightDecay} />
      <NumberField
        label="Gradient clipping"
        help="The largest gradient norm; 0 for no clipping"
        min={0}
        placeholder="0"
        bind:value={form.settings.clipNorm}
      />
      <NumberField
        label="Re-initialised layers"
        help="Top layers that start from random weights"
        whole
        min={0}
        placeholder="0"
        bind:value={form.settings.reinitLayers}
      />
      <NumberField label="Seed" whole min={0} placeholder={String(DEFAULTS.seed)} bind:value={form.settings.seed} />
      <WindowFields bind:settings={form.settings} asTrained={typeof form.from === 'number'} />
    </div>
  </details>
  {#if error}<p class="notice bad" role="alert">{error}</p>{/if}
  <div class="row">
    <button class="button primary" disabled={runtime.value?.available === false}>Start training</button>
    {#if runtime.value?.available}
      <span class="muted small">On the {runtime.value.device.toUpperCase()} ({runtime.value.deviceName})</span>
    {/if}
  </div>
</form>

<style>
  form {
    gap: 16px;
    max-width: 720px;
  }
  h2 {
    font-size: 15px;
  }
  .pair {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 14px 10px;
  }
  details .fields {
    margin-top: 10px;
  }
</style>
