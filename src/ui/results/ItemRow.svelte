<script lang="ts">
  import type { Result } from '../../experiment/results';
  import { comparePremises } from '../../tasks/premise-selection/score';
  import { TASKS, type TaskName } from '../../tasks/registry';

  const { result, task }: { result: Result; task: TaskName } = $props();
  let open = $state(false);

  const faults = $derived.by(() => {
    if (!('hypothesis' in result)) return [];
    const { missed, needless, invented } = comparePremises(result, result.response);
    const named = { Missed: missed, 'Not needed': needless, 'Not in the base': invented };
    return Object.entries(named).filter(([, premises]) => premises.length > 0);
  });
</script>

<li>
  <div class="verdict">
    <strong class={{ right: result.correct }}>{result.correct ? '✓ Right' : '✗ Wrong'}</strong>
    <span class="note">Type {result.type}, length {result.length}</span>
    {#each result.errors as label (label)}<span class="label" title={TASKS[task].errors[label]}>{label}</span>{/each}
    {#if result.cutOff}<span class="label">cut off by the token limit</span>{/if}
  </div>
  <div>
    <dl>
      {#if 'hypothesis' in result}
        <dt>Hypothesis</dt>
        <dd><b>{result.hypothesis}</b></dd>
        <dt>Base</dt>
        <dd>{result.knowledgeBase.join(', ')}</dd>
      {:else}
        <dt>Question</dt>
        <dd><b>{result.question}</b></dd>
      {/if}
      {#if result.candidates}
        <dt>Candidates</dt>
        <dd>{result.candidates.join('\n')}</dd>
      {/if}
      <dt>Gold</dt>
      <dd>{TASKS[task].gold(result)}</dd>
      <dt>Response</dt>
      <dd>{result.response.trim() || '(empty)'}</dd>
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
