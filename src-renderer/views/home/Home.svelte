<script lang="ts">
  import type { ScreenName } from '../../../src-main/contract/desktop.ts';
  import { plural } from '../../../src-main/present/wording.ts';
  import { query } from '../../api/query.svelte.ts';
  import { imports } from '../../state/imports.svelte.ts';
  import { route } from '../../state/route.svelte.ts';
  import { selection } from '../../state/selection.svelte.ts';
  import AdaptCard from './AdaptCard.svelte';
  import AdaptResult from './AdaptResult.svelte';
  import Glance from './Glance.svelte';
  import SampleCard from './SampleCard.svelte';
  import WhatNext from './WhatNext.svelte';

  const models = query('models.list', () => ({}), ['model']);
  const latest = $derived(selection.datasets.find(({ id }) => id === selection.ownRuns.at(-1)?.datasetId));

  const adaptationId = $derived(route.id('adapt'));
  const nextFor = $derived(selection.datasets.find(({ id }) => id === route.id('next')));

  const places: { screen: ScreenName; title: string; text: string; held: string }[] = $derived([
    {
      screen: 'datasets',
      title: 'Import',
      text: 'Drop labelled questions, predictions or documents anywhere on this window.',
      held: plural(selection.allDatasets.filter(({ experiment }) => experiment === null).length, 'dataset'),
    },
    {
      screen: 'train',
      title: 'Train by hand',
      text: 'Fine-tune with settings of your own, and predict.',
      held: plural(models.value?.filter(({ experiment }) => experiment === null).length ?? 0, 'model'),
    },
    {
      screen: 'compare',
      title: 'Compare',
      text: 'See where runs disagree, why, and whether the gain is real.',
      held: plural(selection.ownRuns.length, 'run'),
    },
  ]);
</script>

<div class="screen">
  <header class="toolbar">
    <h1 class="grow">{adaptationId ? 'Adapt' : nextFor ? 'What next?' : 'Home'}</h1>
    {#if adaptationId || nextFor}<button class="button" onclick={() => route.push({ adapt: null, next: null })}>
        Back to Home
      </button>{/if}
    <button class="button" onclick={() => imports.pick()}>Import…</button>
  </header>
  <div class="page">
    {#if adaptationId}
      {#key adaptationId}<AdaptResult id={adaptationId} />{/key}
    {:else if nextFor}
      <WhatNext datasetId={nextFor.id} />
    {:else}
      <AdaptCard />
      <div class="places">
        {#each places as { screen, title, text, held } (screen)}
          <button class="card" onclick={() => route.go(screen)}>
            <span class="row">
              <b class="grow">{title}</b><span class="small muted">
                {held}
              </span>
            </span>
            <span class="muted">{text}</span>
          </button>
        {/each}
      </div>
      {#if selection.loaded}<SampleCard />{/if}
      {#if latest}<Glance dataset={latest} />{/if}
    {/if}
  </div>
</div>

<style>
  .page {
    padding-inline: max(16px, 50% - 560px);
  }
  .places {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 12px;
  }
  .card {
    gap: 6px;
  }
  .card:hover {
    background: var(--surface-sunken);
  }
  b {
    font-weight: 600;
  }
</style>
