<!-- The way to the order "label next", with the predictions that it goes by. -->
<script lang="ts">
  import type { ModelRef } from '../../../src-main/contract/models.ts';
  import { plural } from '../../../src-main/present/wording.ts';
  import ItemSelect from '../../components/ItemSelect.svelte';
  import { imports } from '../../state/imports.svelte.ts';
  import { RUNS_AT_FIRST, selection } from '../../state/selection.svelte.ts';
  import PredictDialog from '../train/PredictDialog.svelte';

  const { datasetId, model }: { datasetId: number; model?: ModelRef } = $props();

  let chosenId = $state<number>();
  let predicting = $state(false);
  const pools = $derived(selection.ownDatasets.filter(({ current }) => current.unlabelled > 0));
  const pool = $derived(pools.find(({ id }) => id === (chosenId ?? datasetId)) ?? pools.at(-1));
  const runs = $derived(selection.ownRuns.filter((run) => run.datasetId === pool?.id).slice(-RUNS_AT_FIRST));
</script>

<section class="card" aria-labelledby="label-next-title">
  <div class="row">
    <div class="grow">
      <h2 id="label-next-title">Which questions to label next</h2>
      <p class="muted">
        {#if !pool}
          Bring questions without answers. Those on which models disagree or are unsure then come first.
        {:else if runs.length === 0}
          Predict first, to put the questions on which models disagree or are unsure first. Until then they are only
          spread over passages and wordings.
        {:else}
          Varied questions first, on which these runs disagree or are unsure: {runs.map(({ name }) => name).join(', ')}.
        {/if}
      </p>
    </div>
    {#if pool}
      <ItemSelect
        aria-label="Questions to label"
        items={pools}
        toText={({ name, current }) => `${name} (${plural(current.unlabelled, 'question')})`}
        bind:value={() => pool.id, (next) => (chosenId = next)}
      />
      <button class={['button', runs.length === 0 && 'primary']} onclick={() => (predicting = true)}>Predict…</button>
      <button
        class={['button', runs.length > 0 && 'primary']}
        onclick={() => selection.open('compare', { datasetId: pool.id }, { order: 'label-next' })}
      >
        Label next
      </button>
    {:else}
      <button class="button" onclick={() => imports.pick()}>Bring questions…</button>
    {/if}
  </div>
</section>
{#if predicting}<PredictDialog {model} datasetId={pool?.id} onclose={() => (predicting = false)} />{/if}
