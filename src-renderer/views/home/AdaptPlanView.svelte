<script lang="ts">
  import type { AdaptPlan } from '../../../src-main/contract/adapt.ts';

  const { plan }: { plan: Pick<AdaptPlan, 'steps' | 'notes'> } = $props();
</script>

<h3>Plan</h3>
<ol>
  {#each plan.steps as step (step)}<li>{step}</li>{/each}
</ol>
<p class="notice">{plan.notes.join('\n')}</p>

<style>
  ol {
    margin: 0;
    padding-left: 20px;
    list-style: decimal;
    overflow-wrap: anywhere;
  }
</style>
