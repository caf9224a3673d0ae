<!-- Chooses a model of the workspace, a hub name or a folder, and says what is known of it. -->
<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { DEFAULT_MODEL, type ModelRef } from '../../../src-main/contract/models.ts';
  import { shortName } from '../../../src-main/present/models.ts';
  import { bytes, plural } from '../../../src-main/present/wording.ts';
  import { call } from '../../api/index.ts';
  import { query } from '../../api/query.svelte.ts';
  import ItemSelect from '../../components/ItemSelect.svelte';
  import Mistake from '../../components/Mistake.svelte';

  interface Props {
    value: ModelRef;
    label?: string;
    /** One that the form found; the field finds a model that cannot be read by itself. */
    mistake?: string;
  }
  let { value = $bindable(), label = 'Model', mistake }: Props = $props();

  const OTHER = '';
  const SUGGESTED: Record<string, string> = {
    [DEFAULT_MODEL]: 'Already answers SQuAD questions',
    'distilbert/distilbert-base-uncased': 'Has never been trained to answer questions',
  };
  const id = $props.id();
  const models = query('models.list', () => ({}), ['model']);
  const usable = $derived((models.value ?? []).filter(({ checkpoint }) => checkpoint).toReversed());
  const choice = $derived(typeof value === 'number' || Object.hasOwn(SUGGESTED, value) ? value : OTHER);
  const facts = query(
    'models.inspect',
    () => (String(value).trim() ? { model: value, askHub: choice === OTHER } : null),
    ['model'],
  );

  const problem = $derived(facts.error?.message ?? mistake);
  const hint = $derived.by(() => {
    if (!facts.value) return '';
    const { local } = facts.value;
    const size = local
      ? `${plural(local.layers, 'layer')}, ${bytes(local.bytes)}`
      : 'Will be downloaded from the hub, once';
    return choice in SUGGESTED ? `${SUGGESTED[choice]}. ${size}.` : `${size}.`;
  });

  async function pickFolder(): Promise<void> {
    value = (await call('desktop.pickFolder', { title: "Choose a model's folder" })) ?? value;
  }
</script>

<div class="field">
  <span><label for={id}>{label}</label></span>
  <ItemSelect {id} items={usable} bind:value={() => choice, (chosen) => (value = chosen)}>
    {#snippet after()}
      <optgroup label="Hugging Face hub">
        {#each Object.keys(SUGGESTED) as name (name)}<option value={name}>{shortName(name)}</option>{/each}
      </optgroup>
      <option value={OTHER}>Another hub name, or a folder…</option>
    {/snippet}
  </ItemSelect>
  {#if choice === OTHER}
    <div class="row">
      <input
        class="grow"
        required
        spellcheck="false"
        aria-label="Hub name or folder"
        placeholder="owner/model, or a folder"
        {value}
        onchange={({ currentTarget }) => (value = currentTarget.value.trim())}
      />
      <button type="button" class="button" onclick={pickFolder}><FolderOpen />Folder…</button>
    </div>
  {/if}
  <Mistake {problem} />
  {#if hint && !problem}<small>{hint}</small>{/if}
</div>
