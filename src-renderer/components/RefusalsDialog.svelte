<!-- Chooses which answers of a run count as no answer, and lists them before anything changes. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Run } from '../../src-main/contract/runs.ts';
  import { countsRefusals, NO_REFUSALS, type RefusalRule } from '../../src-main/domain/refusals.ts';
  import { describeCounted } from '../../src-main/present/refusals.ts';
  import { count, plural } from '../../src-main/present/wording.ts';
  import { runJob } from '../api/index.ts';
  import { query } from '../api/query.svelte.ts';
  import { toasts } from '../state/toasts.svelte.ts';
  import Dialog from './Dialog.svelte';

  /** With several runs, the user picks one. */
  const { runs, onclose }: { runs: Run[]; onclose(): void } = $props();

  let runId = $state(untrack(() => runs[0].id));
  const run = $derived(runs.find(({ id }) => id === runId) ?? runs[0]);
  const isCounted = $derived(countsRefusals(run.refusalRule));
  let usual = $state(true);
  let lines = $state('');
  const rule = $derived({ usual, phrases: lines.split('\n').filter((line) => line.trim()) });
  const found = query('refusals.find', () => ({ runId, ...rule }));

  $effect.pre(() => {
    void runId;
    untrack(() => {
      usual = !isCounted || run.refusalRule.usual;
      lines = run.refusalRule.phrases.join('\n');
    });
  });

  async function apply(rule: RefusalRule): Promise<void> {
    toasts.show(describeCounted(await runJob('refusals.count', { runId, ...rule })));
  }
</script>

<Dialog
  title={runs.length > 1 ? 'Refusals' : `Refusals of ${run.name}`}
  submitLabel="Count as no answer"
  canSubmit={countsRefusals(rule) && !found.error}
  width={600}
  onsubmit={() => apply(rule)}
  {onclose}
>
  <p class="muted">
    A refusal that counts as no answer is right on an unanswerable question, and a missed answer on any other. A span of
    the passage, or an answer that holds a gold, is never one.
  </p>
  {#if runs.length > 1}
    <label class="field">
      <span>Run</span>
      <select bind:value={runId}>
        {#each runs as { id, name } (id)}<option value={id}>{name}</option>{/each}
      </select>
    </label>
  {/if}
  {#if isCounted}
    <div class="notice row">
      <span class="grow">The refusals of this run count as no answer.</span>
      <button type="button" class="button" onclick={() => apply(NO_REFUSALS).then(onclose)}>
        Score them as given
      </button>
    </div>
  {/if}
  <label class="row">
    <input type="checkbox" bind:checked={usual} />The usual English wordings, such as “not stated in the passage”
  </label>
  <label class="field">
    <span>Your own phrases, one on each line</span>
    <textarea rows="3" dir="auto" bind:value={lines}></textarea>
    <small>An answer that holds one, in any case, is a refusal.</small>
  </label>
  {#if found.error}
    <p class="notice bad" role="alert">{found.error.message}</p>
  {:else}
    <p role="status">
      {found.value ? `${plural(found.value.refusals, 'refusal')} among ${plural(run.answered, 'answer')}` : 'Looking…'}
    </p>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <ul aria-label="The commonest refusals" aria-busy={found.loading} tabindex="0">
      {#each found.value?.texts ?? [] as { text, answers } (text)}
        <li class="row">
          <span class="grow truncate" dir="auto" title={text}>{text}</span>
          <span class="number muted">{count(answers)}</span>
        </li>
      {/each}
    </ul>
  {/if}
</Dialog>

<style>
  ul {
    flex: none;
    height: 150px;
    margin: 0;
    padding: 4px 8px;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: 6px;
  }
</style>
