<script lang="ts">
  import type { Job } from '../../../src-main/contract/jobs.ts';
  import type { LiveTraining } from '../../../src-main/contract/models.ts';
  import { score } from '../../../src-main/contract/wording.ts';
  import JobProgress from '../../components/JobProgress.svelte';
  import TrainingCharts from './TrainingCharts.svelte';

  const { job }: { job: Job } = $props();

  const live = $derived(job.progress?.detail as LiveTraining | undefined);
  const [start, ...trained] = $derived(live?.evaluations ?? []);
  const best = $derived(trained.toSorted((a, b) => b.f1 - a.f1).at(0));
</script>

<div class="card"><JobProgress {job} /></div>
{#if live}
  <TrainingCharts {...live} keptStep={best?.step} />
  {#if start}
    <p class="muted">
      Starting model: EM {score(start.em)}, F1 {score(start.f1)}.
      {#if best}Best so far, at step {best.step}: EM {score(best.em)}, F1 {score(best.f1)}.{/if}
    </p>
  {/if}
{/if}
