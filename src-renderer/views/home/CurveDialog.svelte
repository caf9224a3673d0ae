<!-- A learning curve's plan and time, before it starts. -->
<script lang="ts">
  import type { CurveSource } from '../../../src-main/contract/curve.ts';
  import { DEFAULT_MODEL, type ModelRef } from '../../../src-main/contract/models.ts';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';
  import ModelField from '../train/ModelField.svelte';
  import AdaptPlanView from './AdaptPlanView.svelte';

  const { source, onclose }: { source: CurveSource; onclose(): void } = $props();

  let from = $state<ModelRef>();
  const plan = query('curve.plan', () => (from === '' ? null : { source, from }));

  async function start(): Promise<void> {
    const { id, trials } = await call('experiments.create', { spec: plan.value!.spec });
    await call('experiments.start', { id, retry: trials.map((trial) => trial.id) });
  }
</script>

<Dialog
  title="Draw a learning curve"
  submitLabel={plan.value?.confirmation ? 'Start it all the same' : 'Start'}
  width={600}
  canSubmit={plan.value !== undefined && !plan.loading}
  onsubmit={start}
  {onclose}
>
  {#if from !== undefined || !plan.loading}
    <ModelField
      label="Starting model"
      bind:value={() => from ?? plan.value?.from ?? DEFAULT_MODEL, (next) => (from = next)}
    />
  {/if}
  <section class="stack" aria-label="Plan" aria-busy={plan.loading}>
    {#if plan.error}
      <p class="notice bad" role="alert">{plan.error.message}</p>
    {:else if plan.value}
      <AdaptPlanView plan={plan.value} />
      {#if plan.value.confirmation}<p class="notice warn">{plan.value.confirmation}</p>{/if}
    {:else if plan.loading}
      <p class="muted">Making the plan.</p>
    {/if}
  </section>
</Dialog>
