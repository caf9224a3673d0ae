<!-- The way into Adapt, with the adaptations so far. -->
<script lang="ts">
  import { adaptationIdOf } from '../../../src-main/contract/adapt.ts';
  import { adaptationTitle } from '../../../src-main/present/adapt.ts';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import JobProgress from '../../components/JobProgress.svelte';
  import { imports } from '../../state/imports.svelte.ts';
  import { jobs } from '../../state/jobs.svelte.ts';
  import { route } from '../../state/route.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import AdaptDialog from './AdaptDialog.svelte';

  const adaptations = query('adapt.list', () => ({}), ['experiment']);
  const hasLabels = $derived(selection.ownDatasets.some(({ trainable }) => trainable > 0));
  let planning = $state(false);

  async function openNext(): Promise<void> {
    route.push({ next: (await call('trainings.suggest', {})).datasetId });
  }
</script>

<section class="card" aria-labelledby="adapt-title">
  <div class="row">
    <div class="grow">
      <h2 id="adapt-title">Adapt a model to your questions</h2>
      <p class="muted">
        From a few hundred labelled questions and a time budget: it tries starting models, fine-tunes the promising
        ones, and tests the best against your baseline.
      </p>
    </div>
    {#if hasLabels || !selection.loaded}
      <button
        class="button"
        title="Whether more labels would help, and which to make"
        disabled={!hasLabels}
        onclick={openNext}
      >
        What next?
      </button>
      <button class="button primary" disabled={!hasLabels} onclick={() => (planning = true)}>Adapt…</button>
    {:else}
      <button class="button primary" onclick={() => imports.pick()}>Bring labelled questions…</button>
    {/if}
  </div>
  {#each jobs.unfinished('adapt') as job (adaptationIdOf(job))}<JobProgress {job} />{/each}
  {#if adaptations.value?.length}
    <div class="row wrap">
      <span class="muted">Results:</span>
      {#each adaptations.value as adaptation (adaptation.id)}
        <button class="link" onclick={() => route.push({ adapt: adaptation.id })}>{adaptationTitle(adaptation)}</button>
      {/each}
    </div>
  {/if}
</section>
{#if planning}<AdaptDialog onclose={() => (planning = false)} />{/if}

<style>
  section {
    border-color: var(--accent);
  }
</style>
