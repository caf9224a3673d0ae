<!-- One job: how far it is or how it ended, and the buttons that stop or resume it. -->
<script lang="ts">
  import { hasEnded, type Job } from '../../src-main/contract/jobs.ts';
  import { describeProgress, duration } from '../../src-main/present/wording.ts';
  import { call } from '../api/index.ts';

  const { job }: { job: Job } = $props();
  const id = $derived(job.id);

  const status = $derived.by(() => {
    if (job.state === 'running') return job.progress ? describeProgress(job.progress) : 'Starting';
    if (job.state === 'done') return `Done in ${duration(((job.endedAt ?? 0) - (job.startedAt ?? 0)) / 1000)}`;
    return { queued: 'Waiting', paused: 'Paused', cancelled: 'Cancelled', failed: job.failure?.message }[job.state];
  });
</script>

<div class="row grow">
  <div class="text grow">
    <span class="truncate">{job.title}</span>
    {#if job.state === 'running'}
      <progress aria-label={job.title} value={job.progress?.total ? (job.progress.done ?? 0) / job.progress.total : 0}
      ></progress>
    {/if}
    <span class={['status small', job.state === 'failed' ? 'bad' : 'muted']}>{status}</span>
  </div>
  {#if job.state === 'paused' || job.state === 'failed' || job.state === 'cancelled'}
    <button type="button" class="button" onclick={() => call('jobs.resume', { id })}>
      {job.state === 'paused' ? 'Resume' : 'Retry'}
    </button>
  {:else if job.resumable && !hasEnded(job)}
    <button type="button" class="button" onclick={() => call('jobs.pause', { id })}>Pause</button>
  {/if}
  {#if !hasEnded(job)}
    <button type="button" class="button" onclick={() => call('jobs.cancel', { id })}>Cancel</button>
  {/if}
</div>

<style>
  .text {
    display: flex;
    flex-direction: column;
    gap: 3px;
  }
  progress {
    width: 100%;
  }
  .status {
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
