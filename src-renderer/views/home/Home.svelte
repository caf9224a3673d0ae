<script lang="ts">
  import EmptyState from '../../components/EmptyState.svelte';
  import { imports } from '../../state/imports.svelte.ts';
</script>

<div class="screen">
  <header class="toolbar"><h1>Home</h1></header>
  <EmptyState title="Start with your questions" text="Drop a dataset or a model's predictions on this window.">
    <button class="button primary" onclick={() => imports.pick()}>Import…</button>
  </EmptyState>
</div>
