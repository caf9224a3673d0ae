<!-- The latest learning curve on some labels, or the way to draw one. -->
<script lang="ts">
  import type { CurveSource } from '../../../src-main/contract/curve.ts';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import JobProgress from '../../components/JobProgress.svelte';
  import { route } from '../../state/route.svelte.ts';
  import LearningCurve from '../experiments/LearningCurve.svelte';
  import { jobOf } from '../experiments/job.ts';
  import CurveDialog from './CurveDialog.svelte';

  const { source }: { source: CurveSource } = $props();

  const latest = query('curve.latest', () => ({ source }), ['experiment']);
  const id = $derived(latest.value);
  const experiment = query('experiments.get', () => (id ? { id } : null), ['experiment', 'run']);
  const trials = $derived(experiment.value?.trials ?? []);
  const failure = $derived(trials.find((trial) => trial.failure)?.failure);
  const job = $derived(id ? jobOf(id) : undefined);
  let planning = $state(false);
</script>

<section class="card" aria-label="Learning curve">
  <div class="row">
    <div class="grow">
      <h2>Would more labels help?</h2>
      {#if !id}
        <p class="muted">
          A learning curve trains on growing shares of your labels, and projects what more would gain.
        </p>
      {/if}
    </div>
    {#if id}
      <button class="button" onclick={() => route.go('experiments', { id })}>Open its experiment</button>
      {#if !job && trials.some(({ state }) => state !== 'done')}
        <button
          class="button"
          onclick={() => call('experiments.start', { id, retry: trials.map((trial) => trial.id) })}
        >
          {failure ? 'Retry' : 'Resume'}
        </button>
      {/if}
    {/if}
    <button class="button" disabled={job !== undefined} onclick={() => (planning = true)}>
      {id ? 'Draw it again…' : 'Draw a learning curve…'}
    </button>
  </div>
  {#if job}<JobProgress {job} />{/if}
  {#if failure}<p class="notice bad" role="alert">A trial failed. {failure}</p>{/if}
  {#if id}{#key id}<LearningCurve {id} />{/key}{/if}
</section>
{#if planning}<CurveDialog {source} onclose={() => (planning = false)} />{/if}
