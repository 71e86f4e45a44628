<script lang="ts">
  import { hostOf } from '../../inference/endpoint/address';
  import { answerWarnings } from '../../runs/grid/answer-warnings';
  import { shortName } from '../../runs/models/listed';
  import { loadStatus, READY, runStatus } from '../../runs/status';
  import { counted } from '../../text/units';
  import CopyButton from '../controls/CopyButton.svelte';
  import Menu from '../controls/Menu.svelte';
  import type { ExportKind } from '../runs/exports';
  import type { Session } from '../session.svelte';
  import { taskShelf } from '../tasks/task-shelf.svelte';
  import ResumeButton from './ResumeButton.svelte';
  import { Saving } from './saving.svelte';
  import StatusCard from './StatusCard.svelte';
  import WorkNotes from './WorkNotes.svelte';

  const { session }: { session: Session } = $props();
  const UNKEPT = 'This browser had no room for the model, so it runs from memory and will not be kept.';
  const saving = new Saving((error) => session.desk.report(error));
  const run = $derived(session.shown);

  const note = $derived.by(() => {
    const { substitution, host, draft } = session;
    const substituted =
      substitution?.model === draft.model &&
      `${shortName(substitution.refused)} could not be had, so the page turned to its safetensors.`;
    return [substituted, host.ready?.info.unkept && UNKEPT].filter(Boolean).join(' ');
  });

  const status = $derived.by(() => {
    const { phase, benchmarked, isFromLink } = session;
    if (phase) return loadStatus(phase);
    if (benchmarked) {
      const { done, total } = benchmarked;
      return { headline: 'Benchmarking', detail: `${done} of ${counted(total, 'item')}`, fraction: done / total };
    }
    if (run?.work.head.counts)
      return { headline: 'Published', detail: 'A table of the paper, with no items.', fraction: 1 };
    if (run) return runStatus(run);
    const { endpoint } = session.checked.valid?.experiment ?? {};
    const waits = endpoint ? `Nothing is sent to ${hostOf(endpoint)}` : 'Nothing is downloaded';
    if (isFromLink) return { ...READY, detail: `These settings came from a link. ${waits} until you press Run.` };
    return session.isRemote ? { ...READY, detail: 'Press Run. The server answers, and this tab scores.' } : READY;
  });

  function save(kind: ExportKind) {
    void saving.run(
      async () => run && (await import('../runs/exports')).exportRun(run.work, session.draft.position, kind),
    );
  }

  const exports = $derived.by(() => {
    const [hasItems, hasActivations] = [Boolean(run?.results.length), run?.work.hasActivations];
    const entry = (kind: ExportKind, caption: string, hint: string) => ({ caption, hint, act: () => save(kind) });
    return [
      entry('report', 'HTML report', 'One file with the figures, to send or print'),
      entry('cells', 'Cells as CSV', 'Accuracy and intervals, for a spreadsheet'),
      hasItems && entry('items', 'Items as CSV', 'Every prompt and answer'),
      hasActivations && entry('withActivations', 'Run with activations', 'Larger. It can be probed anew'),
      hasActivations && entry('activations', 'Activations as safetensors', 'For your own probes in Python'),
    ].filter((own) => typeof own === 'object');
  });
</script>

<StatusCard
  {status}
  backend={session.phase ? session.host.backend : (run?.work.latestBackend ?? run?.work.model.backend)}
  {note}
  warnings={session.phase || !run ? [] : [...(run.work.model.warnings ?? []), ...answerWarnings(run.results)]}
  error={session.desk.error}
>
  {#if session.host.failed ?? session.host.ready?.info.isMisread}
    {#await import('./AlternativeButton.svelte') then { default: AlternativeButton }}
      <AlternativeButton {session} onrun={() => session.restartWith(session.draft)} />
    {/await}
  {/if}
  {#if run && !session.phase}
    {const disabled = $derived(
      saving.isUnderWay || run.status === 'running' || (run.results.length === 0 && !run.work.head.counts),
    )}
    <ResumeButton shown={run} isBusy={session.host.isBusy} onclick={() => session.desk.resume()} />
    {#if !run.work.spec.origin}<CopyButton
        caption="Copy link"
        text={() => taskShelf.linkTo({ ...run.work.spec.experiment, position: session.draft.position })}
      />{/if}
    <button {disabled} onclick={() => save('run')}>{saving.isUnderWay ? 'Saving…' : 'Save run'}</button>
    <Menu label="Export" {disabled} entries={exports} />
  {/if}
</StatusCard>
<WorkNotes owner={session} onexport={() => save('withActivations')} />
