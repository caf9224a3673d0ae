<!-- A number that may be left empty, for its default. -->
<script lang="ts">
  interface Props {
    label: string;
    value: number | undefined;
    placeholder?: string;
    /** Shown on hover. */
    help?: string;
    min?: number;
    max?: number;
    whole?: boolean;
    disabled?: boolean;
  }
  let { label, value = $bindable(), help, whole = false, ...rest }: Props = $props();
</script>

<label class="field" title={help}>
  <span>{label}</span>
  <input
    type="number"
    step={whole ? 1 : 'any'}
    {...rest}
    bind:value={() => value, (typed) => (value = typed ?? undefined)}
  />
</label>
