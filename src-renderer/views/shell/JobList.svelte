<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronUp from '@lucide/svelte/icons/chevron-up';
  import { hasEnded } from '../../../src-main/contract/jobs.ts';
  import { call } from '../../api/index.ts';
  import JobProgress from '../../components/JobProgress.svelte';
  import { jobs } from '../../state/jobs.svelte.ts';

  const waiting = $derived(jobs.unfinished().filter(({ state }) => state !== 'running'));
  const canClear = $derived(jobs.all.some((job) => hasEnded(job) && !jobs.savedBy(job.id)));
</script>

<div class="row">
  <h2 class="grow">Jobs</h2>
  <button class="button quiet" disabled={!canClear} onclick={() => call('jobs.clear', {})}> Clear ended </button>
</div>
{#each jobs.all as job (job.id)}
  {const place = $derived(waiting.indexOf(job))}
  <div class="row job">
    <JobProgress {job} />
    {#if place >= 0 && waiting.length > 1}
      <button
        class="button icon"
        aria-label="Run earlier"
        disabled={place === 0}
        onclick={() => call('jobs.move', { id: job.id, direction: 'earlier' })}
      >
        <ChevronUp />
      </button>
      <button
        class="button icon"
        aria-label="Run later"
        disabled={place === waiting.length - 1}
        onclick={() => call('jobs.move', { id: job.id, direction: 'later' })}
      >
        <ChevronDown />
      </button>
    {/if}
  </div>
{:else}
  <p class="job muted">Imports, trainings and experiments show here while they run.</p>
{/each}

<style>
  h2 {
    padding-left: 6px;
  }
  .job {
    padding: 8px 6px;
    border-top: 1px solid var(--border);
  }
</style>
