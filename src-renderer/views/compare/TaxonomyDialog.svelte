<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { untrack } from 'svelte';
  import type { Tag } from '../../../src-main/contract/annotations.ts';
  import { toFailure } from '../../../src-main/contract/errors.ts';
  import { call } from '../../api/index.ts';
  import { saving } from '../../api/saving.svelte.ts';
  import { toasts } from '../../state/toasts.svelte.ts';
  import Dialog from '../../components/Dialog.svelte';

  const { tags, onclose }: { tags: Tag[]; onclose(): void } = $props();

  let error = $state('');
  let added = $state('');
  let isOpen = true;

  /** Says whether it worked. A toast would lie behind the dialog. */
  async function attempt(change: Promise<unknown>): Promise<boolean> {
    error = await change.then(
      () => '',
      (thrown) => toFailure(thrown).message,
    );
    if (error && !isOpen) toasts.error(new Error(error));
    return error === '';
  }

  /** By tag id. It stays in its field, also when the tag has not caught up or the save failed. */
  const typed = $state<Record<number, Partial<Tag>>>({});
  let editing: Tag | undefined;

  function type(tag: Tag, part: 'name' | 'description', value: string): void {
    typed[tag.id] = { ...typed[tag.id], [part]: value };
    editing = tag;
    saving.beginDraft(save);
  }

  function save(): void {
    if (!editing) return;
    void attempt(call('annotations.saveTag', { ...editing, ...typed[editing.id] }));
    editing = undefined;
    saving.endDraft(save);
  }

  $effect(() => () => {
    isOpen = false;
    untrack(save);
  });

  async function add(): Promise<void> {
    if (added.trim() && (await attempt(call('annotations.saveTag', { name: added })))) added = '';
  }
</script>

<Dialog title="Tags" width={720} {onclose}>
  <p class="muted">
    The first nine have the keys 1 to 9. Changes are saved at once, and undo takes them back. Deleting a tag takes it
    off every question.
  </p>
  <div class="tags">
    {#each tags as tag, index (tag.id)}
      {const { id, name } = $derived(tag)}
      <input
        aria-label="Name of {name}"
        bind:value={() => typed[id]?.name ?? name, (value) => type(tag, 'name', value)}
        onblur={save}
        onchange={save}
      />
      <input
        aria-label="Meaning of {name}"
        placeholder="What it means"
        bind:value={() => typed[id]?.description ?? tag.description, (value) => type(tag, 'description', value)}
        onblur={save}
        onchange={save}
      />
      <button
        type="button"
        class="button icon"
        aria-label="Move {name} up"
        disabled={index === 0}
        onclick={() => attempt(call('annotations.moveTag', { id, direction: 'earlier' }))}
      >
        <ArrowUp />
      </button>
      <button
        type="button"
        class="button icon"
        aria-label="Move {name} down"
        disabled={index === tags.length - 1}
        onclick={() => attempt(call('annotations.moveTag', { id, direction: 'later' }))}
      >
        <ArrowDown />
      </button>
      <button
        type="button"
        class="button icon"
        aria-label="Delete {name}"
        onclick={() => attempt(call('annotations.removeTag', { id }))}
      >
        <Trash />
      </button>
    {/each}
    <input
      aria-label="New tag"
      placeholder="New tag"
      bind:value={added}
      onkeydown={({ key }) => key === 'Enter' && add()}
    />
    <div><button type="button" class="button" disabled={!added.trim()} onclick={add}>Add</button></div>
  </div>
  {#if error}<p class="notice bad" role="alert">{error}</p>{/if}
</Dialog>

<style>
  .tags {
    display: grid;
    grid-template-columns: 170px 1fr repeat(3, auto);
    gap: 4px;
  }
</style>
