<!-- The name of a new model or run. Left empty, it is the suggested one. -->
<script lang="ts">
  import Mistake from '../../components/Mistake.svelte';

  interface Props {
    label: string;
    value: string;
    suggested: string;
    mistake: string | null | undefined;
  }
  let { label, value = $bindable(), suggested, mistake }: Props = $props();

  const id = $props.id();
</script>

<div class="field">
  <span><label for={id}>{label}</label></span>
  <input {id} placeholder={suggested} aria-invalid={Boolean(mistake)} bind:value />
  <Mistake problem={mistake ?? undefined} />
</div>

<style>
  [aria-invalid='true'] {
    border-color: var(--bad);
  }
</style>
