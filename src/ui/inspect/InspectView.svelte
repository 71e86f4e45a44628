<script lang="ts" module>
  /** It outlives the view, so that a visit elsewhere loses no edit. */
  let kept: InspectSession | undefined;
  const inspectionOf = (session: Session) => (kept ??= lasting(() => new InspectSession(session)));
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import CopyButton from '../controls/CopyButton.svelte';
  import Frame from '../Frame.svelte';
  import { lasting } from '../lasting.svelte';
  import AlternativeButton from '../results/AlternativeButton.svelte';
  import StatusCard from '../results/StatusCard.svelte';
  import type { Session } from '../session.svelte';
  import Controls from '../setup/Controls.svelte';
  import { loadingAction, modelCost, takenAction } from '../setup/model-controls';
  import { loadStatus, statusOf } from '../status';
  import { addressOf, linkTo, unpacked } from '../views';
  import Insides from './Insides.svelte';
  import { InspectSession } from './inspect-session.svelte';
  import ProblemSettings from './ProblemSettings.svelte';
  import PuzzleCard from './PuzzleCard.svelte';

  const { session, packed }: { session: Session; packed?: string } = $props();
  const inspect = untrack(() => inspectionOf(session));
  const TYPING_MS = 350;
  const spec = $derived(session.checked.valid);
  const { valid: posed, problem } = $derived(inspect.posed);
  const { current, glimpse, isBusy } = $derived(inspect);
  /** While an edit cannot be read, the last graph stays. */
  let lastPuzzle: NonNullable<typeof posed>['puzzle'];
  const puzzle = $derived.by(() => (lastPuzzle = posed ? posed.puzzle : lastPuzzle));

  $effect.pre(() => {
    const experiment = spec?.experiment;
    if (experiment) untrack(() => inspect.suit(experiment));
  });
  $effect(() => {
    if (packed === undefined) return;
    history.replaceState(undefined, '', addressOf('inspect'));
    untrack(() => void inspect.follow(unpacked(packed)));
  });
  $effect(() => {
    if (current && !session.isBusy && inspect.position !== glimpse?.position) untrack(() => void inspect.look());
  });

  // Once it has been asked, a tiny model answers each edit by itself.
  let tried: typeof posed;
  $effect(() => {
    if (!spec?.recipe || !inspect.answered || current || !posed || posed === tried || session.isBusy) return;
    const timer = setTimeout(() => ((tried = posed), void inspect.ask()), TYPING_MS);
    return () => clearTimeout(timer);
  });

  const status = $derived.by(() => {
    if (session.model.phase) return loadStatus(session.model.phase);
    if (isBusy) return { headline: 'Reading', detail: '' };
    if (session.isBusy && !session.borrower) return statusOf(session);
    return current
      ? { headline: 'Answered', detail: 'Edit the problem, or choose a token.', fraction: 1 }
      : { headline: 'Ready', detail: 'Ask the model, to see its answer and how it got there.', fraction: 0 };
  });
  const action = $derived.by(() => {
    if (session.model.phase) return loadingAction(session.model.phase);
    if (session.isBusy && !isBusy) return takenAction(session);
    return { caption: 'Ask the model', act: posed && (() => void inspect.ask()) };
  });
  const stop = $derived.by(() => {
    if (isBusy) return spec?.recipe ? undefined : { caption: 'Stop', act: () => inspect.stop() };
    return session.isBusy && !session.borrower ? { caption: 'Stop', act: () => session.stop() } : undefined;
  });
</script>

<Frame view="inspect" fold="Edit the problem" isBusy={session.isBusy && !spec?.recipe}>
  {#snippet settings()}<ProblemSettings {inspect} />{/snippet}
  {#snippet controls()}<Controls
      {action}
      {stop}
      problem={session.draft.model === '' ? undefined : problem}
      note={modelCost(session)}
    />{/snippet}
  <StatusCard
    {status}
    backend={current && { ...current.model.backend, reason: 'This view always uses it.' }}
    warnings={current?.model.warnings}
    error={inspect.error ?? session.error}
  >
    <AlternativeButton {session} />
    {#if posed}<CopyButton
        caption="Copy link"
        text={() => linkTo('inspect', { experiment: spec?.experiment, problem: inspect.problem, cell: inspect.cell })}
      />{/if}
  </StatusCard>
  {#if puzzle}<PuzzleCard {puzzle} flaw={puzzle.flaw} response={current?.completion.text} />{/if}
  {#if current && glimpse}
    <Insides {inspect} answered={current} {glimpse} />
  {:else}
    <section class="card empty">
      <h2>What happens inside the model?</h2>
      <p class="note">Its tokens, the logit lens, a probe’s verdict and every head’s attention appear here.</p>
    </section>
  {/if}
</Frame>
