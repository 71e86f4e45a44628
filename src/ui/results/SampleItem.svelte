<script lang="ts">
  import Term from '../controls/Term.svelte';
  import { addressOf } from '../views';

  const BASE = [
    { premise: 'all tamru are galfon', needed: true },
    { premise: 'all galfon are pelku', needed: false },
    { premise: 'all galfon are dorvo', needed: true },
    { premise: 'no dorvo are limpek', needed: true },
  ];
</script>

<header><h2>The task: which premises prove the hypothesis?</h2></header>
<p>
  To prove <b>no tamru are limpek</b> from this <Term name="knowledge base" />, the model must name the marked <Term
    name="premise"
    text="premises"
  /> and leave out the <Term name="distractor" />:
</p>
<ul>
  {#each BASE as { premise, needed } (premise)}<li class={{ needed }}>{needed ? '✓ ' : ''}{premise}</li>{/each}
</ul>
<p class="note">
  The proof has two “all” premises, so its length is 2. Its shape is one of seven types, the rows of the heatmap. The
  terms are made up, so nothing can be recalled. <a href={addressOf('inspect')}>Try one yourself</a>.
</p>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0.4rem;
    margin: 0.6rem 0;
    padding: 0;
    list-style: none;
  }
  li {
    padding: 0.25rem 0.65rem;
    border-radius: 7px;
    background: var(--page);
    color: var(--muted);
  }
  .needed {
    background: var(--right-wash);
    color: var(--right);
  }
</style>
