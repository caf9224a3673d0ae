<!-- Rename and delete, for a dataset, model or run. Children are further `.menu-item` buttons, shown first. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Snippet } from 'svelte';
  import type { ItemKind } from '../../src-main/contract/define.ts';
  import { describeDependents, describeNeed } from '../../src-main/present/upkeep.ts';
  import { call } from '../api/index.ts';
  import { toasts } from '../state/toasts.svelte.ts';
  import Dialog from './Dialog.svelte';

  const { kind, id, name, children }: { kind: ItemKind; id: number; name: string; children?: Snippet } = $props();
  const menuId = $props.id();

  let newName = $state<string | null>(null);
  let consequences = $state.raw<string[]>([]);
  let obstacles = $state.raw<string[]>([]);

  async function askToDelete(): Promise<void> {
    const dependents = await call('items.dependents', { kind, id });
    obstacles = dependents.jobs.map(describeNeed);
    if (obstacles.length > 0) return;
    consequences = describeDependents(dependents);
    if (consequences.length === 0) await remove();
  }

  async function remove(): Promise<void> {
    const item = { kind, id };
    const message = `Moved ${name} to the trash.`;
    await call('items.delete', item);
    toasts.show(message, { label: 'Undo', run: () => void call('items.restore', item) });
  }
</script>

<button type="button" class="button icon" popovertarget={menuId} aria-label="More for {name}"><Ellipsis /></button>
<div id={menuId} class="popover" popover onclickcapture={({ currentTarget }) => currentTarget.hidePopover()}>
  {@render children?.()}
  <button type="button" class="menu-item" onclick={() => (newName = name)}>Rename…</button>
  <button type="button" class="menu-item" onclick={askToDelete}>Delete</button>
</div>

{#if newName !== null}
  <Dialog
    title="Rename {kind}"
    submitLabel="Rename"
    onsubmit={() => call('items.rename', { kind, id, name: newName ?? '' })}
    onclose={() => (newName = null)}
  >
    <label class="field"><span>Name</span><input required bind:value={newName} /></label>
  </Dialog>
{/if}
{#if obstacles.length > 0}
  <Dialog title="{name} cannot be deleted yet" onclose={() => (obstacles = [])}>
    {#each obstacles as line (line)}<p>{line}</p>{/each}
    <p class="muted">View › Jobs can resume or cancel a job.</p>
  </Dialog>
{/if}
{#if consequences.length > 0}
  <Dialog
    title="Delete {name}?"
    submitLabel="Move to trash"
    danger
    onsubmit={remove}
    onclose={() => (consequences = [])}
  >
    {#each consequences as line (line)}<p>{line}</p>{/each}
    <p class="muted">File › Trash brings it all back.</p>
  </Dialog>
{/if}
