<!-- The device that training and prediction really use, and why when it is not the GPU. -->
<script lang="ts">
  import Cpu from '@lucide/svelte/icons/cpu';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';

  const described = query('runtime.describe', () => ({}));
  const runtime = $derived(described.value);
  let open = $state(false);
  let selfTest = $state.raw<ReturnType<typeof call<'runtime.selfTest'>>>();
</script>

{#if runtime}
  <button class={['row', { warn: !runtime.available || runtime.gpuProblem }]} onclick={() => (open = true)}>
    <Cpu />
    {#if !runtime.available}Training is not available
    {:else}{runtime.device.toUpperCase()} · {runtime.precision}{runtime.gpuProblem ? ' · GPU not used' : ''}{/if}
  </button>
{/if}

{#if open && runtime}
  <Dialog title="Device" width={520} onclose={() => (open = false)}>
    {#if runtime.available}
      <p>{runtime.deviceName}</p>
      <p class="muted">TensorFlow {runtime.tensorflow}, {runtime.threads} threads, {runtime.precision} by default.</p>
      {#if runtime.gpuProblem}<p class="notice warn">{runtime.gpuProblem.reason} {runtime.gpuProblem.remedy}</p>{/if}
      <div class="row">
        <button type="button" class="button" onclick={() => (selfTest = call('runtime.selfTest', {}))}>
          Run the self-test
        </button>
        {#await selfTest}
          <span class="muted">Testing…</span>
        {:then result}
          {#if result}<span class={result.passed ? 'good' : 'bad'}>{result.detail}</span>{/if}
        {/await}
      </div>
    {:else}
      <p class="notice warn">{runtime.problem}</p>
      <p class="muted">Importing, comparing, annotating and exporting all still work.</p>
    {/if}
  </Dialog>
{/if}

<style>
  button.row {
    flex: none;
    gap: 6px;
    height: 100%;
    padding: 0 8px;
  }
  button.row:hover {
    background: var(--surface-hover);
  }
</style>
