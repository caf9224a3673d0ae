<!-- A table's first rows, and which column holds what. -->
<script lang="ts">
  import type { FileContent, PreviewedFile, TablePreview } from '../../../src-main/contract/datasets.ts';
  import {
    COLUMN_ROLES,
    DATASET_ROLES,
    PREDICTION_ROLES,
    type ColumnRole,
  } from '../../../src-main/contract/formats.ts';

  interface Props {
    table: TablePreview;
    /** What the user has chosen, which may be ahead of the preview. */
    chosen?: PreviewedFile;
    onchange(changes: Partial<PreviewedFile>): void;
  }
  const { table, chosen, onchange }: Props = $props();

  const UNCHOSEN = { columns: undefined, runs: undefined };

  const readAs = $derived(chosen?.readAs ?? table.readAs);
  const roles: readonly ColumnRole[] = $derived(readAs === 'dataset' ? DATASET_ROLES : PREDICTION_ROLES);
  const columns = $derived({ ...table.columns, ...chosen?.columns });
  const runs = $derived(chosen?.runs ?? table.runs);
  const roleOf = (header: string): ColumnRole | undefined => roles.find((role) => columns[role] === header);
  const isUsed = (header: string): boolean => roleOf(header) !== undefined || runs.includes(header);
  const others = $derived(readAs === 'dataset' ? table.headers.filter((header) => !roleOf(header)) : []);

  function assign(role: ColumnRole, header: string): void {
    const previous = roleOf(header);
    const next = { ...columns, ...(previous && { [previous]: null }), [role]: header || null };
    // Another model's answers have their own offsets and confidence.
    if (readAs === 'predictions' && role === 'answer' && header) {
      for (const beside of ['start', 'end', 'confidence'] as const) delete next[beside];
    }
    onchange({ readAs, columns: next, runs: chosen?.runs?.filter((run) => run !== header) });
  }

  function setRun(header: string, isRun: boolean): void {
    onchange({ readAs, runs: table.headers.filter((other) => (other === header ? isRun : runs.includes(other))) });
  }
</script>

<div class="fields">
  <label class="field">
    <span>Import as</span>
    <select
      value={readAs}
      onchange={({ currentTarget }) => onchange({ ...UNCHOSEN, readAs: currentTarget.value as FileContent })}
    >
      <option value="dataset">Dataset</option>
      <option value="predictions">Predictions</option>
    </select>
  </label>
  {#if table.sheets && table.sheets.all.length > 1}
    <label class="field">
      <span>Sheet</span>
      <select
        value={table.sheets.chosen}
        onchange={({ currentTarget }) => onchange({ ...UNCHOSEN, readAs: undefined, sheet: currentTarget.value })}
      >
        {#each table.sheets.all as sheet (sheet)}<option>{sheet}</option>{/each}
      </select>
    </label>
  {/if}
  {#each roles as role (role)}
    <label class="field">
      <span>{COLUMN_ROLES[role]}</span>
      <select value={columns[role] ?? ''} onchange={({ currentTarget }) => assign(role, currentTarget.value)}>
        <option value="">None</option>
        {#each table.headers as header (header)}<option value={header}>{header}</option>{/each}
      </select>
    </label>
  {/each}
</div>
<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls sideways) -->
<div class="rows small" role="group" aria-label="First rows" tabindex="0">
  <table>
    <thead>
      <tr>
        {#each table.headers as header (header)}<th class={['truncate', isUsed(header) && 'used']}>{header}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each table.rows as cells, row (row)}
        <tr>
          {#each cells as cell, i (i)}<td class={['truncate', !isUsed(table.headers[i]) && 'muted']} title={cell}>
              {cell}
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
{#if others.length > 0}
  <fieldset>
    <legend>Columns with a model's answers, each imported as a run</legend>
    <div class="runs small">
      {#each others as header (header)}
        <label class="row">
          <input type="checkbox" bind:checked={() => runs.includes(header), (isRun) => setRun(header, isRun)} />
          <span class="truncate">{header}</span>
        </label>
      {/each}
    </div>
  </fieldset>
{/if}

<style>
  .fields {
    grid-template-columns: repeat(5, minmax(0, 1fr));
    gap: 6px 8px;
  }
  .runs {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 16px;
    max-height: 72px;
    padding: 4px 2px;
    overflow-y: auto;
  }
  .runs label {
    max-width: 260px;
  }
  .rows {
    overflow-x: auto;
  }
  table {
    min-width: 100%;
  }
  th,
  td {
    max-width: 230px;
    padding: 3px 8px;
  }
  thead .used {
    color: var(--accent);
    font-weight: 600;
  }
</style>
