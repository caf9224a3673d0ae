<!-- A table's first rows, and which column holds what. -->
<script lang="ts">
  import type { TablePreview } from '../../../src-main/contract/datasets.ts';
  import {
    COLUMN_ROLES,
    columnRole,
    type ColumnMapping,
    type ColumnRole,
    type FileOptions,
  } from '../../../src-main/contract/formats.ts';

  interface Props {
    table: TablePreview;
    /** What the user has chosen, which may be ahead of the preview. */
    chosen?: ColumnMapping;
    onchange(changes: FileOptions): void;
  }
  const { table, chosen, onchange }: Props = $props();

  const columns = $derived(chosen ?? table.columns);
  const roleOf = (header: string): ColumnRole | undefined =>
    columnRole.options.find((role) => columns[role] === header);

  function assign(role: ColumnRole, header: string): void {
    const previous = roleOf(header);
    onchange({ columns: { ...columns, ...(previous && { [previous]: null }), [role]: header || null } });
  }
</script>

<div class="roles">
  {#if table.sheets && table.sheets.all.length > 1}
    <label class="field">
      <span>Sheet</span>
      <select
        value={table.sheets.chosen}
        onchange={({ currentTarget }) => onchange({ sheet: currentTarget.value, columns: undefined })}
      >
        {#each table.sheets.all as sheet (sheet)}<option>{sheet}</option>{/each}
      </select>
    </label>
  {/if}
  {#each columnRole.options as role (role)}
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
        {#each table.headers as header (header)}<th class={['truncate', roleOf(header) && 'used']}>{header}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each table.rows as cells, row (row)}
        <tr>
          {#each cells as cell, i (i)}<td class={['truncate', !roleOf(table.headers[i]) && 'muted']} title={cell}>
              {cell}
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .roles {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 8px;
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
