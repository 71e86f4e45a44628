<script lang="ts">
  import { totalOf } from '../../runs/grid/schedule';
  import { shownCells } from '../../runs/grid/spec';
  import { shortName } from '../../runs/models/listed';
  import { loadStatus, runStatus, trainingStatus } from '../../runs/status';
  import { isUnderWay } from '../../runs/store';
  import { sum } from '../../stats/series';
  import { TASKS } from '../../tasks/registry';
  import { counted } from '../../text/units';
  import Segmented from '../controls/Segmented.svelte';
  import PuzzleCard from '../inspect/PuzzleCard.svelte';
  import StatusCard from '../results/StatusCard.svelte';
  import StorageTrouble from '../results/StorageTrouble.svelte';
  import { exportRun } from '../runs/exports';
  import Controls from '../setup/Controls.svelte';
  import GpuNote from '../setup/GpuNote.svelte';
  import { buttonsOf, modelCost } from '../setup/model-controls';
  import type { LessonSession } from './lesson-session.svelte';
  import LessonFigures from './LessonFigures.svelte';
  import Prose from './Prose.svelte';
  import QuestionCard from './QuestionCard.svelte';

  const { taken, number }: { taken: LessonSession; number?: number } = $props();
  const { lesson, session, planned, runs, readings, isBusy } = $derived(taken);
  const last = $derived(runs.find(({ status }) => isUnderWay(status)) ?? runs.at(-1));
  /** Read afresh wherever it is used, since it changes while it stays the same object. */
  const tuning = () => (taken.study.training?.isWhole ? undefined : taken.study.training);
  const total = $derived(sum(planned.map(({ spec }) => totalOf(spec))));
  const EXAMPLE = { type: 6, length: 2 };

  const example = $derived.by(() => {
    if (!lesson.showsExample) return undefined;
    const [{ spec }] = planned;
    const cells = shownCells(spec);
    const cell = cells.find(({ type, length }) => type === EXAMPLE.type && length === EXAMPLE.length) ?? cells[0];
    const item = TASKS[spec.experiment.task]
      .testItems({ ...spec.experiment, terms: 'pseudowords', seed: 1 })
      .item(cell, 0);
    return TASKS[spec.experiment.task].puzzle?.(item);
  });

  const status = $derived.by(() => {
    const training = tuning();
    if (isBusy && session.host.phase) return loadStatus(session.host.phase);
    if (training) return trainingStatus(training);
    if (!last)
      return {
        headline: 'Ready',
        detail: taken.isPredicted ? 'Press Run.' : 'Make your prediction first.',
        fraction: 0,
      };
    const fraction = sum(runs.map(({ progress }) => progress.done)) / (taken.seeds * total);
    if (readings)
      return {
        headline: 'Done',
        detail: `${counted(taken.seeds * total, 'item')}${taken.seeds > 1 ? ` from ${taken.seeds} seeds` : ''}, run in this tab`,
        fraction,
      };
    if (last.status === 'done') return { headline: isBusy ? 'Reading the results' : 'Stopped', detail: '', fraction };
    const { headline, detail } = runStatus(last);
    return {
      headline,
      detail: planned.length > 1 ? `${planned[runs.indexOf(last) % planned.length].name} · ${detail}` : detail,
      fraction,
    };
  });

  const buttons = $derived.by(() => {
    const start = { caption: readings ? 'Run again, with one more seed' : 'Run', act: () => taken.start() };
    const turn = { isBusy, active: tuning() ?? last?.work, stop: () => taken.stop() };
    return buttonsOf(turn, session.host, taken.isPredicted ? start : { caption: 'Predict first' });
  });
</script>

<header class="card">
  {#if number}<p class="note">Lesson {number}</p>{/if}
  <h2>{lesson.title}</h2>
  {#each lesson.introduction as paragraph, index (index)}<p><Prose text={paragraph} /></p>{/each}
</header>
{#if example}<PuzzleCard puzzle={example} />{/if}
<div class="columns">
  <div>
    <section class="card" aria-label="The model">
      {#if lesson.pretrained && lesson.tiny}
        <fieldset disabled={isBusy}>
          <Segmented
            label="Model"
            options={[
              ['tiny', 'Built in'],
              ['pretrained', shortName(taken.pretrained)],
            ]}
            bind:value={() => taken.kind, (kind) => taken.choose(kind ?? 'tiny')}
          />
        </fieldset>
      {/if}
      {#if !lesson.tiny}<h3>{shortName(taken.pretrained)}</h3>{/if}
      <p><Prose text={lesson[taken.kind]?.note ?? ''} /></p>
      {#if taken.kind === 'pretrained'}<GpuNote mayAsk={!session.host.isBusy} />{/if}
    </section>
    {#each taken.questions as question, index (question)}
      <QuestionCard
        {question}
        bind:prediction={taken.predictions[index]}
        isLocked={isBusy || readings !== undefined}
        reading={readings?.[index]}
      />
    {/each}
  </div>
  <div class="live">
    <Controls
      isInline
      action={buttons.action}
      stop={isBusy ? buttons.stop : readings && { caption: 'Start over', act: () => taken.choose(taken.kind) }}
      note="{counted(total, 'item')}."
      cost={modelCost(session, planned[0].spec.experiment)}
    />
    <StatusCard {status} warnings={last?.work.model.warnings} error={taken.error} />
    {#if last}<StorageTrouble
        view={last}
        onexport={() => exportRun(last.work, last.work.spec.experiment.position, 'withActivations')}
      />{/if}
    <LessonFigures {taken} />
  </div>
</div>
{#if lesson.sources.length > 0}
  <section class="card" aria-label="Sources">
    <h3>Sources</h3>
    <ul class="rows">
      {#each lesson.sources as { citation, url }, index (index)}<li>
          <a href={url} target="_blank" rel="noreferrer">{citation}</a>
        </li>{/each}
    </ul>
  </section>
{/if}

<style>
  header h2 {
    font-size: 1.55rem;
    line-height: 1.25;
    letter-spacing: -0.015em;
  }
  header p:not(.note) {
    max-width: 62rem;
    margin-top: 0.5rem;
    font-size: 1.06rem;
  }
  h2,
  p,
  a {
    overflow-wrap: anywhere;
  }
  .columns,
  .columns > div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: 0.8rem 1rem;
  }
  @container (width >= 56rem) {
    .columns {
      grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    }
    .live {
      position: sticky;
      top: calc(0.8rem + var(--bar, 0rem));
    }
  }
  fieldset {
    min-width: 0;
    margin: 0 0 0.6rem;
    padding: 0;
    border: 0;
  }
  li {
    padding: 0.15rem 0;
  }
</style>
