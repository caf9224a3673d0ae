<script lang="ts">
  import { query } from '../../api/query.svelte.ts';
  import EmptyState from '../../components/EmptyState.svelte';
  import ItemMenu from '../../components/ItemMenu.svelte';
  import ItemSelect from '../../components/ItemSelect.svelte';
  import JobProgress from '../../components/JobProgress.svelte';
  import { jobs } from '../../state/jobs.svelte.ts';
  import { route } from '../../state/route.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import RecipeTab from './RecipeTab.svelte';
  import RobustnessTab from './RobustnessTab.svelte';
  import VariantsTab from './VariantsTab.svelte';

  const TABS = { recipe: 'Recipe', variants: 'Variants', robustness: 'Robustness' };

  const tab = $derived(route.params.tab ?? 'recipe');
  const augmentations = query('augment.list', () => ({}), ['dataset', 'annotation']);
  const dataset = $derived(
    selection.datasets.find(({ id }) => id === route.id('dataset')) ??
      selection.ownDatasets.find(({ generated, trainable }) => generated === 0 && trainable > 0) ??
      selection.ownDatasets.at(0) ??
      selection.datasets.at(0),
  );
  const offered = $derived(
    (augmentations.value ?? []).filter(
      ({ id }) => tab === 'variants' || selection.allRuns.some((run) => run.datasetId === id),
    ),
  );
  const offeredSets = $derived(selection.datasets.filter(({ id }) => offered.some((other) => other.id === id)));
  const madeId = $derived(
    (
      offeredSets.find(({ id }) => id === route.id('made')) ??
      offeredSets.findLast(({ experiment }) => experiment === null)
    )?.id,
  );
  const made = $derived(offered.find(({ id }) => id === madeId));
  /** Those under way, and the latest one if it failed. */
  const tests = $derived(
    jobs.all
      .filter(({ kind }) => kind === 'robustness')
      .filter(({ state }, i) => state === 'running' || state === 'queued' || (state === 'failed' && i === 0)),
  );
</script>

<div class="screen">
  <div class="toolbar">
    <h1>Augment</h1>
    <div class="segmented">
      {#each Object.entries(TABS) as [name, title] (name)}
        <button type="button" aria-pressed={tab === name} onclick={() => route.push({ tab: name })}>{title}</button>
      {/each}
    </div>
    {#if tab !== 'recipe' && offeredSets.length > 0}
      <div class="made">
        <ItemSelect
          aria-label="Augmented dataset"
          items={offeredSets}
          bind:value={() => madeId ?? null, (id) => route.replace({ made: id })}
          onchange={({ currentTarget }) => currentTarget.blur()}
        >
          {#snippet before()}{#if !made}<option value={null}>Choose…</option>{/if}{/snippet}
        </ItemSelect>
      </div>
    {/if}
    {#if tab !== 'recipe' && made}
      <ItemMenu kind="dataset" id={made.id} name={made.name} />
      <span class="grow"></span>
      {#if tab === 'variants'}
        <button type="button" class="button" onclick={() => route.go('train', { dataset: made.id })}>
          Train on it
        </button>
      {:else}
        <button type="button" class="button" onclick={() => selection.open('compare', { datasetId: made.id })}>
          Open in Compare
        </button>
      {/if}
    {/if}
  </div>

  {#if tab === 'robustness'}
    {#each tests as job (job.id)}<div class="toolbar"><JobProgress {job} /></div>{/each}
  {/if}

  {#if selection.loaded && augmentations.value}
    {#if !dataset}
      <EmptyState
        title="Nothing to augment yet"
        text="Import a dataset first. Its variants keep every answer in its place."
      >
        <button type="button" class="button primary" onclick={() => route.go('datasets')}>Go to Datasets</button>
      </EmptyState>
    {:else if tab === 'recipe'}
      <RecipeTab {dataset} />
    {:else if made}
      {#key made.id}
        {#if tab === 'variants'}<VariantsTab {made} />{:else}<RobustnessTab {made} />{/if}
      {/key}
    {:else}
      <EmptyState
        title={tab === 'variants' ? 'No augmented dataset yet' : 'No robustness results yet'}
        text={tab === 'variants'
          ? 'Create one from a recipe, then read its variants here and reject the bad ones.'
          : 'Choose a dev set and a recipe, then “Test robustness”, to see which edits make a model change its answer.'}
      >
        <button type="button" class="button primary" onclick={() => route.push({ tab: 'recipe' })}>
          Write a recipe
        </button>
      </EmptyState>
    {/if}
  {/if}
</div>

<style>
  h1 {
    margin-right: 8px;
  }
  .made :global(select) {
    max-width: 320px;
  }
</style>
