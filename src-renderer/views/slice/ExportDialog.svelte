<script lang="ts">
  import { UserError } from '../../../src-main/contract/errors.ts';
  import {
    CSV_COLUMNS,
    DEFAULT_CSV_COLUMNS,
    FREE_FORM_CSV_COLUMNS,
    QUESTION_COLUMN_LABELS,
    RUN_COLUMN_LABELS,
    type Order,
  } from '../../../src-main/contract/slices.ts';
  import { isFreeForm } from '../../../src-main/domain/containment.ts';
  import { plural } from '../../../src-main/present/wording.ts';
  import { call, runJob } from '../../api/index.ts';
  import Dialog from '../../components/Dialog.svelte';
  import { selection } from '../../state/selection.svelte.ts';
  import { toasts } from '../../state/toasts.svelte.ts';

  const { order, questions, onclose }: { order: Order; questions: number; onclose(): void } = $props();

  const REMEMBERED = 'csv-columns';
  const GROUPS = { 'For each question': QUESTION_COLUMN_LABELS, 'For each run': RUN_COLUMN_LABELS };
  const remembered = localStorage.getItem(REMEMBERED)?.split(',') ?? DEFAULT_CSV_COLUMNS;
  const offered = [...remembered, ...(selection.runs.some(isFreeForm) ? FREE_FORM_CSV_COLUMNS : [])];
  const ticked: Record<string, boolean> = $state(
    Object.fromEntries(CSV_COLUMNS.map((column) => [column, offered.includes(column)])),
  );
  const columns = $derived(CSV_COLUMNS.filter((column) => ticked[column]));

  async function save(): Promise<void> {
    const file = await call('desktop.pickSavePath', {
      title: 'Export the slice',
      name: `${selection.dataset!.name}-comparison.csv`,
      filters: [{ name: 'CSV', extensions: ['csv'] }],
    });
    if (!file) throw new UserError('cancelled', 'Cancelled.');
    localStorage.setItem(REMEMBERED, columns.join());
    await runJob('slices.export', { selection: selection.current!, order, file, columns });
    toasts.saved(file);
  }
</script>

<Dialog
  title="Export {plural(questions, 'question')} as CSV"
  submitLabel="Export"
  canSubmit={columns.length > 0}
  onsubmit={save}
  {onclose}
>
  <div class="groups">
    {#each Object.entries(GROUPS) as [legend, labels] (legend)}
      <fieldset>
        <legend>{legend}</legend>
        {#each Object.entries(labels) as [column, label] (column)}
          <label class="menu-item"><input type="checkbox" bind:checked={ticked[column]} /> {label}</label>
        {/each}
      </fieldset>
    {/each}
  </div>
  <p class="muted small">Scores are against the {selection.gold} gold. Tags and notes include those on the question.</p>
</Dialog>

<style>
  .groups {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 16px;
  }
</style>
