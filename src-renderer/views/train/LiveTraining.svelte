<script lang="ts">
  import type { Job } from '../../../src-main/contract/jobs.ts';
  import type { LiveTraining } from '../../../src-main/contract/models.ts';
  import { bestOf } from '../../../src-main/present/saved-work.ts';
  import { score } from '../../../src-main/present/wording.ts';
  import JobProgress from '../../components/JobProgress.svelte';
  import { route } from '../../state/route.svelte.ts';
  import TrainingCharts from './TrainingCharts.svelte';

  const { job }: { job: Job } = $props();

  const live = $derived(job.progress?.detail as LiveTraining | undefined);
  const start = $derived(live?.evaluations.at(0));
  const best = $derived(bestOf(live?.evaluations ?? []));
</script>

<div class="card">
  <div class="row">
    <JobProgress {job} />
    {#if job.kind === 'train' && (job.state === 'failed' || job.state === 'cancelled')}<button
        class="button"
        onclick={() => route.go('train', { retry: job.id })}
      >
        Change settings…
      </button>{/if}
  </div>
</div>
{#if live}
  <TrainingCharts {...live} keptStep={best?.step} />
  {#if start}
    <p class="muted">
      Starting model: EM {score(start.em)}, F1 {score(start.f1)}.
      {#if best}Best so far, at step {best.step}: EM {score(best.em)}, F1 {score(best.f1)}.{/if}
    </p>
  {/if}
{/if}
