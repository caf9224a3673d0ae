<!-- The filter builder's form for a metadata field: a range, some of its values, or a text. -->
<script lang="ts">
  import type { MetaField } from '../../../src-main/domain/metadata.ts';
  import { metaField, term } from '../../../src-main/domain/query/syntax.ts';

  const { field, onchange }: { field: MetaField; onchange(term: string): void } = $props();

  let ticked = $state<string[]>([]);
  let text = $state('');
  let least = $state('');
  let most = $state('');

  const { type, values, isListed } = $derived(field);
  const built = $derived.by(() => {
    const name = metaField(field.name);
    if (least && most) return term(name, `${least}..${most}`);
    if (least || most) return term(name, least || most, { operator: least ? '>=' : '<=' });
    const wanted = text.trim() ? [...ticked, text.trim()] : ticked;
    return wanted.length > 0 ? term(name, wanted) : '';
  });
  $effect(() => onchange(built));
</script>

{#if type === 'number' || type === 'date'}
  <div class="row">
    <label class="field grow">
      <span>{type === 'date' ? 'From' : 'At least'}</span>
      <input {type} step="any" oninput={({ currentTarget }) => (least = currentTarget.value)} />
    </label>
    <label class="field grow">
      <span>{type === 'date' ? 'Until' : 'At most'}</span>
      <input {type} step="any" oninput={({ currentTarget }) => (most = currentTarget.value)} />
    </label>
  </div>
{:else}
  <fieldset aria-label="Any of">
    {#each values as value (value)}
      <label class="menu-item">
        <input type="checkbox" {value} bind:group={ticked} />
        <span class="truncate">{value}</span>
      </label>
    {/each}
  </fieldset>
  {#if !isListed}<label class="field"><span>Another value</span><input bind:value={text} /></label>{/if}
{/if}

<style>
  fieldset {
    max-height: 290px;
    overflow: auto;
  }
</style>
