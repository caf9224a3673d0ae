<script lang="ts">
  interface Props {
    label: string;
    hint: string;
    value: number;
    /** The slider's range. The box takes whatever the recipe allows. */
    min: number;
    max: number;
    step: number;
  }
  let { label, hint, value = $bindable(), min, max, step }: Props = $props();
</script>

<div class="field">
  <span>{label}</span>
  <div class="row">
    <input class="grow" type="range" aria-label="{label} slider" {min} {max} {step} bind:value />
    <input class="box" type="number" aria-label={label} step="any" bind:value />
  </div>
  <small>{hint}</small>
</div>

<style>
  .box {
    width: 68px;
  }
</style>
