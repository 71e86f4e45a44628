<script lang="ts">
  import { onDestroy, onMount } from 'svelte';
  import type { Preview, ReadSet } from '../../experiment/lab/set-reader';
  import { openSetReader } from '../../experiment/lab/set-reader-client';
  import type { Mapping } from '../../tasks/questions/files/roles';
  import { PRESETS, type PresetId } from '../../tasks/questions/presets';
  import { MAX_PER_SET, type QuestionSet } from '../../tasks/questions/question-set';
  import { messageOf } from '../../text/errors';
  import { counted } from '../../text/units';
  import Choice from '../controls/Choice.svelte';
  import { optionsOf, ROLE_NAMES } from './labels';

  /** `ondone` gets no set if the user cancels. */
  const { file, ondone }: { file: File; ondone: (set?: QuestionSet) => void } = $props();
  const reader = openSetReader();
  let dialog: HTMLDialogElement;
  let preview = $state.raw<Preview>();
  let preset = $state<PresetId | ''>('');
  let mapping = $state<Mapping>([]);
  let read = $state.raw<ReadSet>();
  let problem = $state<string>();
  let latest: unknown;

  onMount(async () => {
    dialog.showModal();
    try {
      const opened = await reader.call((remote) => remote.open(file));
      [preset, mapping] = [typeof opened.reading === 'string' ? opened.reading : '', opened.mapping];
      preview = opened;
    } catch (error) {
      problem = `Cannot read ${file.name}: ${messageOf(error)}`;
    }
  });
  onDestroy(() => reader.close());

  $effect(() => {
    if (!preview) return;
    const reading = preset || $state.snapshot(mapping);
    const asked = (latest = reader.call((remote) => remote.read(reading)));
    read = problem = undefined;
    asked.then(
      (found) => asked === latest && (read = found),
      (error: unknown) => asked === latest && (problem = messageOf(error)),
    );
  });
</script>

<dialog bind:this={dialog} onclose={() => ondone()} aria-label="Question file">
  <header>
    <h2>{file.name}</h2>
    {#if preview && preview.presets.length > 0}
      <Choice
        label="Read as"
        options={[['', 'My own columns'] as const, ...preview.presets.map((id) => [id, PRESETS[id].name] as const)]}
        bind:value={preset}
      />
    {/if}
  </header>
  {#if preview}
    <div class="scroll">
      <table>
        <thead>
          <tr>
            {#each preview.columns as name, column (column)}
              <th scope="col">
                {name}
                {#if !preset}
                  <select aria-label="Role of {name}" class={{ isUsed: mapping[column] }} bind:value={mapping[column]}>
                    <option value="">Not used</option>
                    {#each optionsOf(ROLE_NAMES) as [role, caption] (role)}<option value={role}>
                        {caption}
                      </option>{/each}
                  </select>
                {/if}
              </th>
            {/each}
          </tr>
        </thead>
        <tbody>
          {#each preview.firstRows as cells, row (row)}
            <tr>
              {#each cells as cell, column (column)}<td><div>{cell}</div></td>{/each}
            </tr>
          {/each}
        </tbody>
      </table>
    </div>
  {/if}
  {#if problem}
    <p class="problem" role="alert">{problem}</p>
  {:else if read}
    <section aria-label="As read">
      {#each read.firstQuestions as { question, answers }, index (index)}
        <p class="question">{question} <b>{answers.join(' | ')}</b></p>
      {/each}
      <p class="note">
        {#if read.set.labels}The fixed labels are {read.set.labels.join(', ')}: the first that a response names counts.{/if}
        {#if read.firstQuestions.at(0)?.length !== undefined}Its lengths make it a heatmap task, under Accuracy.{/if}
        {#if read.count > MAX_PER_SET}A random {MAX_PER_SET.toLocaleString('en')} are kept.{/if}
      </p>
    </section>
    {#if read.problemCount > 0}
      <div class="problem" role="alert">
        <b>{counted(read.problemCount, 'row')} cannot be read, and would be left out.</b>
        {#each read.firstProblems as line (line)}<p>{line}</p>{/each}
      </div>
    {/if}
  {:else}
    <p class="note" role="status">Reading…</p>
  {/if}
  <footer>
    <button onclick={() => dialog.close()}>Cancel</button>
    <button class="primary" disabled={!read?.count} onclick={() => ondone(read?.set)}>
      Add {read ? counted(read.count, 'question') : 'questions'}
    </button>
  </footer>
</dialog>

<style>
  dialog[open] {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.8rem;
    width: min(60rem, 94vw);
    padding: 1.15rem;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--card);
    color: inherit;
  }
  dialog::backdrop {
    background: #0008;
  }
  header,
  footer {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0.5rem;
    overflow-wrap: anywhere;
  }
  footer {
    justify-content: end;
  }
  table {
    min-width: 100%;
    border-collapse: collapse;
    font-size: 0.9rem;
  }
  th,
  td {
    padding: 0.3rem 0.8rem 0.3rem 0;
    border-bottom: 1px solid var(--line);
    text-align: left;
  }
  th,
  b {
    font-weight: 600;
  }
  td div {
    max-width: 22rem;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  select {
    display: block;
    margin-top: 0.2rem;
    padding: 0.15rem 0.2rem;
    color: var(--muted);
    font-weight: 400;
  }
  select.isUsed {
    border-color: var(--accent);
    background: var(--accent-wash);
    color: var(--accent);
  }
  section {
    display: grid;
    gap: 0.3rem;
  }
  .question {
    max-height: 4.5rem;
    overflow: auto;
    overflow-wrap: anywhere;
  }
  .question b {
    margin-left: 0.3rem;
    color: var(--right);
  }
</style>
