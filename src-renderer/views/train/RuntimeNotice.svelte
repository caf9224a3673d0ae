<!-- Says why models cannot run, or why they will run on the CPU although there is a GPU. -->
<script lang="ts">
  import type { Runtime } from '../../../src-main/contract/runtime.ts';

  const { runtime }: { runtime: Runtime | undefined } = $props();
</script>

{#if runtime?.available === false}
  <p class="notice bad" role="alert">
    Training and prediction are unavailable; everything else works. {runtime.problem}
  </p>
{:else if runtime?.gpuProblem}
  <p class="notice warn">The GPU is not used. {runtime.gpuProblem.reason} {runtime.gpuProblem.remedy}</p>
{/if}
