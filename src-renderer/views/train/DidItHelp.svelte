<!-- One click from a model to the verdict against the model that it was trained from. -->
<script lang="ts">
  import type { Model } from '../../../src-main/contract/models.ts';
  import { shortName } from '../../../src-main/present/models.ts';
  import { runJob } from '../../api/index.ts';
  import ItemSelect from '../../components/ItemSelect.svelte';
  import JobProgress from '../../components/JobProgress.svelte';
  import { jobs } from '../../state/jobs.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import { toasts } from '../../state/toasts.svelte.ts';

  interface Props {
    model: Model;
    /** Undefined while the set to judge on is being found, or when there is none. */
    datasetId: number | undefined;
    picked: boolean;
    searching: boolean;
  }
  let { model, datasetId = $bindable(), picked, searching }: Props = $props();

  const sets = $derived(
    selection.datasets.filter(({ id, current }) => current.labelled > 0 && id !== model.origin.data.id),
  );
  const job = $derived(
    jobs.unfinished('did-it-help').find(({ input }) => (input as { modelId: number }).modelId === model.id),
  );
  let isShown = true;
  $effect(() => () => (isShown = false));

  async function findOut(): Promise<void> {
    const { id: modelId, name } = model;
    const { runIds, gold } = await runJob('did-it-help', { modelId, datasetId });
    const open = (): void => selection.open('report', { runIds, gold });
    if (isShown && model.id === modelId) open();
    else toasts.show(`${name} has been compared with its starting model.`, { label: 'Verdict', run: open });
  }
</script>

<section class="card" aria-label="Did it help?">
  {#if job}
    <JobProgress {job} />
  {:else}
    <div class="row wrap">
      <button class="button primary" disabled={datasetId === undefined} onclick={findOut}>Did it help?</button>
      {#if datasetId !== undefined || (!searching && sets.length > 0)}
        <span class="muted">Against {shortName(model.origin.from.name)}, on</span>
        <ItemSelect
          aria-label="Set to judge on"
          items={sets}
          bind:value={() => datasetId ?? null, (next) => (datasetId = next ?? undefined)}
        />
      {/if}
      {#if picked}
        <span class="muted small">This set picked the checkpoint, so the verdict is corrected for that.</span>
      {:else if datasetId === undefined && !searching}
        <span class="muted">Import a labelled set of questions that it did not learn from.</span>
      {/if}
    </div>
  {/if}
</section>
