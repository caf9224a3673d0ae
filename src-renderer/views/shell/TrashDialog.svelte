<script lang="ts">
  import { plural } from '../../../src-main/present/wording.ts';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';

  const { onclose }: { onclose(): void } = $props();

  const trash = query('trash.list', () => ({}), ['dataset', 'model', 'run']);
  const items = $derived(trash.value ?? []);
  let confirming = $state(false);
</script>

<Dialog
  title="Trash"
  width={560}
  {onclose}
  onsubmit={items.length > 0 ? () => call('trash.empty', {}) : undefined}
  submitLabel="Empty trash"
  canSubmit={confirming}
  danger
>
  {#if items.length === 0}
    <p class="muted">Deleted datasets, models and runs stay here until you empty the trash.</p>
  {:else}
    <table>
      <thead><tr><th>Name</th><th>Kind</th><th>Deleted</th><td></td></tr></thead>
      <tbody>
        {#each items as item (`${item.kind} ${item.id}`)}
          <tr>
            <td>{item.name}</td>
            <td class="muted">{item.kind}</td>
            <td class="muted">{new Date(item.deletedAt).toLocaleString()}</td>
            <td class="number">
              <button
                type="button"
                class="button"
                aria-label="Restore {item.name}"
                onclick={() => call('items.restore', item)}
              >
                Restore
              </button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
    <label class="row">
      <input type="checkbox" bind:checked={confirming} />
      Remove {plural(items.length, 'thing')} for good. This cannot be undone.
    </label>
  {/if}
</Dialog>
