<script lang="ts">
  import type { Result } from '../../experiment/results';
  import { comparePremises, type ErrorLabel } from '../../tasks/premise-selection/score';

  const { result }: { result: Result } = $props();
  const comparison = $derived(comparePremises(result, result.response));
  let open = $state(false);

  const MEANINGS: Record<ErrorLabel, string> = {
    malformed: 'No formula can be read',
    'non-minimal': 'It holds the proof and more',
    'missing-a': 'An “all” premise of the proof is absent',
    'hallucinated-premise': 'It names a premise that is not in the base',
    'hallucinated-term': 'It names a term that is not in the base',
  };
  const faults = $derived(
    Object.entries({
      Missed: comparison.missed,
      'Not needed': comparison.needless,
      'Not in the base': comparison.invented,
    }).filter(([, premises]) => premises.length > 0),
  );
</script>

<li>
  <div class="verdict">
    <strong class={{ right: result.correct }}>{result.correct ? '✓ Right' : '✗ Wrong'}</strong>
    <span class="note">Type {result.type}, length {result.length}</span>
    {#each result.errors as label (label)}<span class="label" title={MEANINGS[label]}>{label}</span>{/each}
    {#if result.cutOff}<span class="label">cut off by the token limit</span>{/if}
  </div>
  <div>
    <dl>
      <dt>Hypothesis</dt>
      <dd><b>{result.hypothesis}</b></dd>
      <dt>Base</dt>
      <dd>{result.knowledgeBase.join(', ')}</dd>
      <dt>Gold</dt>
      <dd>{result.premises.join(', ')}</dd>
      <dt>Response</dt>
      <dd>{result.response || '(empty)'}</dd>
      {#each faults as [fault, premises] (fault)}
        <dt class="fault">{fault}</dt>
        <dd class="fault">{premises.join(', ')}</dd>
      {/each}
    </dl>
    <details bind:open>
      <summary class="note">Full prompt, {result.promptTokens} tokens</summary>
      {#if open}<p class="prompt">{result.prompt}</p>{/if}
    </details>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 10.5rem minmax(0, 1fr);
    gap: 0.5rem 1rem;
    padding: 0.8rem 0;
    border-top: 1px solid var(--line);
  }
  @media (width < 800px) {
    li {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  .verdict {
    display: flex;
    flex-direction: column;
    align-items: start;
    gap: 0.2rem;
  }
  strong {
    color: var(--wrong);
    font-weight: 600;
  }
  .right {
    color: var(--right);
  }
  .label {
    padding: 0 0.45rem;
    border-radius: 5px;
    background: var(--wrong-wash);
    color: var(--wrong);
    font-size: 0.82rem;
  }
  dl {
    display: grid;
    grid-template-columns: 7.5rem minmax(0, 1fr);
    gap: 0.1rem 0.5rem;
  }
  dt {
    color: var(--muted);
  }
  dd,
  .prompt {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  b {
    font-weight: 600;
  }
  .fault {
    color: var(--wrong);
  }
  details {
    margin-top: 0.25rem;
  }
  .prompt {
    margin-top: 0.4rem;
    padding: 0.7rem;
    border-radius: 8px;
    background: var(--page);
    font-size: 0.9rem;
  }
</style>
