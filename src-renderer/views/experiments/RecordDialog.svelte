<!-- How a run was made, and the button that makes it again. -->
<script lang="ts">
  import type { Rerun } from '../../../src-main/contract/record.ts';
  import { plural } from '../../../src-main/present/wording.ts';
  import { call, startJob } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';
  import { toasts } from '../../state/toasts.svelte.ts';

  const { run, onclose }: { run: { id: number; name: string }; onclose(): void } = $props();

  const record = query('runs.record', () => ({ runId: run.id }));
  let name = $derived(`${run.name} again`);

  async function again(): Promise<void> {
    const { id } = await startJob('rerun', { runId: run.id, name });
    void call('jobs.wait', { id }).then(({ result }) => {
      const made = result as Rerun | null;
      if (made)
        toasts.show(`${made.name}: ${plural(made.differ, 'answer differs', 'answers differ')} from the first time.`);
    });
  }
</script>

<Dialog
  title={run.name}
  width={640}
  submitLabel="Run again"
  canSubmit={record.value?.obstacle === null}
  onsubmit={again}
  {onclose}
>
  {#each record.value?.steps ?? [] as { title, facts }, index (index)}
    <h3>{title}</h3>
    <dl>
      {#each facts as [fact, value] (fact)}
        <dt class="muted">{fact}</dt>
        <dd>{value}</dd>
      {/each}
    </dl>
  {/each}
  {#if record.error}
    <p class="notice bad">{record.error.message}</p>
  {:else if record.value?.obstacle}
    <p class="notice warn">{record.value.obstacle}</p>
  {:else}
    <label class="field"><span>Name of the new run</span><input bind:value={name} /></label>
  {/if}
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: 110px 1fr;
    gap: 2px 10px;
    margin: -6px 0 0;
    font-size: 12px;
  }
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
</style>
