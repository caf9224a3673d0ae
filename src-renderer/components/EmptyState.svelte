<!-- Fills a place that has nothing to show yet, and says what to do next. Children are its buttons. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, text, children }: { title: string; text: string; children?: Snippet } = $props();
</script>

<div class="empty">
  <h2>{title}</h2>
  <p class="muted">{text}</p>
  {#if children}<div class="row">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 6px;
    max-width: 460px;
    margin: auto;
    padding: 32px 16px;
    text-align: center;
  }
  h2 {
    font-size: 15px;
  }
  .row {
    margin-top: 10px;
  }
</style>
