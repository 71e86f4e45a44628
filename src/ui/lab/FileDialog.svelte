<script lang="ts">
  import { onDestroy, onMount } from 'svelte';
  import type { Preview, ReadSet } from '../../jobs/lab/set-reader';
  import { integers, sum } from '../../stats/series';
  import { LIST_KINDS, type ListKind } from '../../tasks/questions/files/answer-lists';
  import { ANSWER_KEYS, type AnswerKey } from '../../tasks/questions/files/options';
  import type { TableOptions } from '../../tasks/questions/files/read-table';
  import type { Mapping } from '../../tasks/questions/files/role-names';
  import { PRESETS, type PresetId } from '../../tasks/questions/presets';
  import { MAX_PER_SET, type QuestionSet } from '../../tasks/questions/question-set';
  import type { PromptSettings } from '../../tasks/task';
  import { ENCODINGS } from '../../text/encodings';
  import { messageOf } from '../../text/errors';
  import { counted } from '../../text/units';
  import Choice from '../controls/Choice.svelte';
  import { openSetReader } from '../workers';
  import AskedQuestion from './AskedQuestion.svelte';
  import { optionsOf, ROLE_NAMES } from './labels';
  import type { OwnTask } from '../../tasks/own/outline';
  import TaskPreview from '../tasks/TaskPreview.svelte';

  interface Props {
    file: File;
    /** Without it, the file is read as a task for `ontask`. */
    prompting?: PromptSettings;
    ontask?: (ownTask: OwnTask) => void;
    /** It gets no set if the user cancels. */
    ondone: (set?: QuestionSet) => void;
  }
  const { file, prompting, ontask, ondone }: Props = $props();
  const HEADER_LINES = 10;
  const reader = openSetReader();
  let dialog: HTMLDialogElement;
  let preview = $state.raw<Preview>();
  let preset = $state<PresetId | ''>('');
  let mapping = $state<Mapping>([]);
  let read = $state.raw<ReadSet>();
  let task = $state.raw<OwnTask>();
  let problem = $state<string>();
  /** The user's corrections. */
  let given = $state.raw<TableOptions>({});
  let answerKey = $state<AnswerKey>();
  let lists = $state<ListKind>();
  let latest: unknown;

  const encoding = $derived(given.encoding ?? preview?.encoding);
  const header = $derived(given.header ?? preview?.header);
  const headers = $derived(
    integers(0, Math.max(HEADER_LINES, header ?? 0)).map((line) => [line, line ? `Line ${line}` : 'None'] as const),
  );
  const listKinds = $derived(lists ? [lists] : (read?.listKinds ?? []));
  const count = $derived(task ? sum(task.cells.map((cell) => cell.test.length + cell.training.length)) : read?.count);

  /** Only the last request's outcome is shown. */
  function show<T>(asked: Promise<T>, use: (found: T) => void, lead = '') {
    latest = asked;
    read = problem = undefined;
    asked.then(
      (found) => asked === latest && use(found),
      (error: unknown) => asked === latest && (problem = lead + messageOf(error)),
    );
  }

  function open(corrections: TableOptions) {
    const options = (given = { ...given, ...corrections });
    const use = (opened: Preview) => {
      if (opened.columns.join() !== preview?.columns.join()) {
        preset = typeof opened.reading === 'string' ? opened.reading : '';
        mapping = opened.mapping;
      }
      preview = opened;
    };
    show(reader.open(file, options), use, `Cannot read ${file.name}: `);
  }

  onMount(() => {
    dialog.showModal();
    open({});
  });
  onDestroy(() => reader.close());

  $effect(() => {
    if (!preview) return;
    const reading = preset || $state.snapshot(mapping);
    const options = { answerKey, lists };
    show(
      Promise.all([reader.read(reading, options), ontask && reader.readTask(reading, options)]),
      (found) => ([read, task] = found),
    );
  });
</script>

<dialog bind:this={dialog} onclose={() => ondone()} aria-label="Question file">
  <header>
    <h2>{file.name}</h2>
  </header>
  <div class="settings">
    {#if preview && preview.presets.length > 0}
      <Choice
        label="Read as"
        options={[['', 'My own columns'] as const, ...preview.presets.map((id) => [id, PRESETS[id].name] as const)]}
        bind:value={preset}
      />
    {/if}
    {#if header !== undefined}
      <Choice label="Header" options={headers} bind:value={() => header, (picked) => open({ header: picked })} />
    {/if}
    {#if encoding ?? (problem && !preview)}
      <Choice
        label="Encoding"
        options={optionsOf<string>(ENCODINGS)}
        bind:value={() => encoding ?? '', (picked) => open({ encoding: picked })}
      />
    {/if}
    {#if !preset && mapping.includes('choices')}
      <Choice
        label="An answer names an option by"
        options={optionsOf(ANSWER_KEYS)}
        bind:value={() => answerKey ?? read?.answerKey ?? 'letter', (picked) => (answerKey = picked)}
      />
    {/if}
    {#if listKinds.length > 0}
      <Choice
        label="A list is"
        options={[...(listKinds.length > 1 ? [['', 'as each row looks'] as const] : []), ...optionsOf(LIST_KINDS)]}
        bind:value={() => (listKinds.length > 1 ? '' : listKinds[0]), (kind) => (lists = kind || undefined)}
      />
    {/if}
  </div>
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
    {#each read.warnings as { text } (text)}<p class="problem" role="note">{text}</p>{/each}
    {#each read.notes.filter(({ setting }) => setting !== 'lists') as { text } (text)}<p class="note">{text}</p>{/each}
    {#if task}<TaskPreview own={task} />{:else if prompting}<section aria-label="As read">
        {#each read.firstQuestions as asked, index (index)}<AskedQuestion {asked} set={read.set} {prompting} />{/each}
        <p class="note">
          {#if prompting.layout === 'chat'}The model’s chat template goes around each, and the last line opens its
            reply.{/if}
          {#if read.set.labels}The fixed labels are {read.set.labels.join(', ')}.{/if}
          {preset
            ? 'As in its paper, a response need only contain the answer.'
            : 'A response must give the whole answer, and no other.'}
          {#if read.count > MAX_PER_SET}A random {MAX_PER_SET.toLocaleString('en')} are kept.{/if}
        </p>
      </section>{/if}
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
    <button class="primary" disabled={!read?.count} onclick={() => (task ? ontask?.(task) : ondone(read?.set))}>
      Add {read && count !== undefined ? counted(count, 'question') : 'questions'}
    </button>
  </footer>
</dialog>

<style>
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
  .settings {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.4rem 1.1rem;
  }
  section {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(18rem, 100%), 1fr));
    gap: 0.5rem 1rem;
  }
  section .note {
    grid-column: 1 / -1;
  }
</style>
