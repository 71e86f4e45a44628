<script lang="ts">
  import type { Question, QuestionSet } from '../../tasks/questions/question-set';
  import { questionPrompt } from '../../tasks/questions/question-task';
  import { acceptedAnswers } from '../../tasks/questions/wording';
  import type { PromptSettings } from '../../tasks/task';

  const { asked, set, prompting }: { asked: Question; set: QuestionSet; prompting: PromptSettings } = $props();
  const SHOWN_CHARACTERS = 5000;
  const { text, replyOpening } = $derived(questionPrompt(asked, prompting));
  const shared = $derived(prompting.instructions.trim());
  const rest = $derived(text.slice(shared.length) + (replyOpening ? `\n\n${replyOpening}` : ''));
  const cut = (long: string) => (long.length > SHOWN_CHARACTERS ? `${long.slice(0, SHOWN_CHARACTERS)}…` : long);
  const startAtEnd = (element: HTMLElement) => void (rest && element.scrollTo(0, element.scrollHeight));
</script>

<article>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <p class="prompt" tabindex="0" {@attach startAtEnd}><span>{shared}</span>{cut(rest)}</p>
  <p class="accepted">
    <span class="note">{asked.needsAll ? 'Right with all of' : 'Right with'}</span>
    {#each acceptedAnswers(asked, set) as answer, index (index)}<b>{cut(answer)}</b>{/each}
  </p>
  {#if asked.wrongAnswers && !asked.choices}
    <p class="accepted">
      <span class="note">Wrong with</span>
      {#each asked.wrongAnswers as answer, index (index)}<b class="wrong">{cut(answer)}</b>{/each}
    </p>
  {/if}
</article>

<style>
  article {
    display: grid;
    align-content: start;
    gap: 0.35rem;
    overflow-wrap: anywhere;
  }
  .prompt {
    max-height: 15rem;
    padding: 0.5rem 0.65rem;
    overflow: auto;
    border: 1px solid var(--line);
    border-radius: 8px;
    font-size: 0.86rem;
    white-space: pre-wrap;
  }
  .prompt span {
    color: var(--muted);
  }
  .accepted {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.3rem;
  }
  b {
    max-height: 4.5rem;
    padding: 0 0.4rem;
    overflow: hidden;
    border: 1px solid;
    border-radius: 6px;
    color: var(--right);
    font-weight: 600;
  }
  .wrong {
    color: var(--wrong);
  }
</style>
