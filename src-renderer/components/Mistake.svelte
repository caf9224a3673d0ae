<!-- What is wrong with the field above it, as a sentence; nothing when there is no problem. -->
<script lang="ts">
  const { problem, id }: { problem: string | undefined; id?: string } = $props();

  const sentence = (text: string): string =>
    text.replace(/^(?=must|cannot|is )./, (letter) => letter.toUpperCase()).replace(/(?<![.?])$/, '.');
</script>

{#if problem}<div {id} class="mistake bad" role="alert">{sentence(problem)}</div>{/if}

<style>
  .mistake {
    font-size: 11.5px;
    overflow-wrap: anywhere;
  }
</style>
