<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Tag } from '../../../src-main/contract/annotations.ts';
  import { toFailure } from '../../../src-main/contract/errors.ts';
  import { call } from '../../api/index.ts';
  import Dialog from '../../components/Dialog.svelte';

  const { tags, onclose }: { tags: Tag[]; onclose(): void } = $props();

  let error = $state('');
  let added = $state('');

  /** Says whether it worked. A toast would lie behind the dialog. */
  async function attempt(change: Promise<unknown>): Promise<boolean> {
    error = await change.then(
      () => '',
      (thrown) => toFailure(thrown).message,
    );
    return error === '';
  }

  async function save(tag: Tag, part: 'name' | 'description', field: HTMLInputElement): Promise<void> {
    if (!(await attempt(call('annotations.saveTag', { ...tag, [part]: field.value })))) field.value = tag[part];
  }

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
      <input aria-label="Name of {name}" value={name} onchange={(event) => save(tag, 'name', event.currentTarget)} />
      <input
        aria-label="Meaning of {name}"
        placeholder="What it means"
        value={tag.description}
        onchange={(event) => save(tag, 'description', event.currentTarget)}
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
