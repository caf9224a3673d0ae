<!-- Any model on any dataset, as a new run. The job goes on when the dialog is closed. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { DEFAULT_MODEL, predictionSettings, type ModelRef } from '../../../src-main/contract/models.ts';
  import { plural } from '../../../src-main/present/wording.ts';
  import { runJob } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';
  import JobProgress from '../../components/JobProgress.svelte';
  import { jobs } from '../../state/jobs.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import { toasts } from '../../state/toasts.svelte.ts';
  import ModelField from './ModelField.svelte';
  import NumberField from './NumberField.svelte';
  import RuntimeNotice from './RuntimeNotice.svelte';
  import WindowFields from './WindowFields.svelte';
  import { shortName, unusedName } from './names.ts';

  const props: { model?: ModelRef; datasetId?: number; onclose(): void } = $props();

  const runtime = query('runtime.describe', () => ({}));
  const models = query('models.list', () => ({}), ['model']);
  let model = $state(untrack(() => props.model ?? DEFAULT_MODEL));
  let chosenId = $state(untrack(() => props.datasetId));
  let settings = $state(predictionSettings.parse({}));
  let name = $state('');
  let jobId = $state<number>();
  let open = true;
  $effect(() => () => (open = false));

  const dataset = $derived(selection.datasets.find(({ id }) => id === chosenId) ?? selection.datasets.at(-1));
  const job = $derived(jobs.get(jobId));
  const suggestedName = $derived.by(() => {
    const own = models.value?.find(({ id }) => id === model)?.name;
    const stem = own ?? (model === DEFAULT_MODEL ? 'squad' : shortName(String(model)) || 'model');
    return unusedName(
      `${stem}-on-${dataset?.name}`,
      selection.allRuns.map((run) => run.name),
    );
  });

  async function predict(): Promise<void> {
    const datasetId = dataset!.id;
    try {
      const input = { name: name.trim() || suggestedName, models: [model], datasetId, settings };
      const run = await runJob('predict', input, ({ id }) => (jobId = id));
      toasts.show([`Made the run ${run.name}.`, ...run.notes].join(' '), {
        label: 'Compare',
        run: () => selection.open('compare', { datasetId }),
      });
    } catch (error) {
      if (open) throw error;
      toasts.error(error);
    } finally {
      jobId = undefined;
    }
  }
</script>

<Dialog
  title="Predict"
  submitLabel="Predict"
  width={480}
  canSubmit={dataset !== undefined && models.value !== undefined && runtime.value?.available !== false}
  onsubmit={predict}
  onclose={props.onclose}
>
  <RuntimeNotice runtime={runtime.value} />
  <fieldset class="stack" disabled={job !== undefined}>
    <ModelField bind:value={model} />
    <label class="field">
      <span>Dataset</span>
      <select bind:value={() => dataset?.id, (id) => (chosenId = id)}>
        {#each selection.datasets as { id, name } (id)}<option value={id}>{name}</option>{/each}
      </select>
      <small>{dataset ? `${plural(dataset.questions, 'question')}.` : 'Import a dataset first.'}</small>
    </label>
    <label class="field"><span>Name of the run</span><input placeholder={suggestedName} bind:value={name} /></label>
    <details>
      <summary>Advanced</summary>
      <div class="fields">
        <WindowFields bind:settings asTrained={typeof model === 'number'} />
        <label class="field">
          <span>No answer</span>
          <select bind:value={() => settings.abstain ?? null, (abstain) => (settings.abstain = abstain ?? undefined)}>
            <option value={null}>As trained</option>
            <option value={true}>Allowed</option>
            <option value={false}>Never</option>
          </select>
        </label>
        <NumberField
          label="Threshold"
          help="How far the no-answer score must exceed the best span's"
          placeholder="0"
          disabled={settings.abstain === false}
          bind:value={settings.threshold}
        />
      </div>
    </details>
  </fieldset>
  {#if job}<JobProgress {job} />{/if}
</Dialog>

<style>
  details .fields {
    margin-top: 10px;
  }
</style>
