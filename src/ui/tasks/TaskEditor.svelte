<script lang="ts">
  import { onDestroy, onMount, untrack } from 'svelte';
  import { decodeText } from '../../text/encodings';
  import { messageOf } from '../../text/errors';
  import { formatBytes } from '../../text/units';
  import { isModuleName, OWN_LIMITS, type OwnTask } from '../../tasks/own/outline';
  import FileInput from '../controls/FileInput.svelte';
  import FileDialog from '../lab/FileDialog.svelte';
  import { inBrowser } from '../remembered';
  import { readInWorker } from '../workers';
  import example from './example.js?raw';
  import { taskShelf, type Editing } from './task-shelf.svelte';
  import TaskPreview from './TaskPreview.svelte';

  const { editing }: { editing: Editing } = $props();

  const TYPING_MS = 300;
  const PREVIEW_ROUNDS = 4;
  const DRAFT = 'task-draft';

  let code = $state(untrack(() => editing.code) ?? (inBrowser.get(DRAFT) || example));
  /** While it is set, nothing runs. */
  let from = $state(untrack(() => editing.from));
  let preview = $state.raw<OwnTask>();
  let problem = $state<string>();
  let isDrawing = $state(false);
  let questionFile = $state.raw<File>();
  let dialog: HTMLDialogElement;
  let reader: ReturnType<typeof readInWorker> | undefined;

  /** Only the last request's outcome counts, and an earlier one's worker is ended. */
  function read(use: (ownTask: OwnTask) => void, rounds?: number) {
    reader?.close();
    const reading = (reader = readInWorker(code, rounds));
    void reading

      .then(
        (task) => reading === reader && ((problem = undefined), use(task)),
        (error: unknown) => reading === reader && (problem = messageOf(error)),
      )
      .finally(() => reading === reader && (isDrawing = false));
  }

  $effect(() => {
    if (from) return;
    void code;
    const timer = setTimeout(() => isDrawing || read((ownTask) => (preview = ownTask), PREVIEW_ROUNDS), TYPING_MS);
    return () => clearTimeout(timer);
  });

  function finish(ownTask: OwnTask, source?: string) {
    editing.onuse(taskShelf.add(ownTask, source));
    dialog.close();
  }

  function use() {
    isDrawing = true;
    read((ownTask) => finish(ownTask, code));
  }

  async function open([file]: File[]) {
    if (!isModuleName(file.name)) questionFile = file;
    else if (file.size > OWN_LIMITS.moduleBytes)
      problem = `${file.name} is over ${formatBytes(OWN_LIMITS.moduleBytes)}, the most that a module may have.`;
    else {
      const { text } = await decodeText(new Uint8Array(await file.arrayBuffer()));
      reader?.close();
      from = file.name;
      code = text;
      isDrawing = false;
      preview = problem = reader = undefined;
    }
  }

  onMount(() => dialog.showModal());
  onDestroy(() => reader?.close());
</script>

<dialog bind:this={dialog} onclose={() => (taskShelf.editing = undefined)} aria-label="Your own task">
  <header>
    <div>
      <h2>Your own task</h2>
      <p class="note">Write a module, or open a table with question, answer, type and length columns.</p>
    </div>
    <div class="tools">
      <button onclick={() => ([code, from] = [example, undefined])}>Show the example</button>
      <FileInput label="Task file" onpick={open}>Open a file…</FileInput>
    </div>
  </header>
  <div class="sides">
    <div class="code">
      <pre aria-hidden="true">{code
          .split('\n')
          .map((_, line) => line + 1)
          .join('\n')}</pre>
      <textarea
        aria-label="Module"
        spellcheck="false"
        autocapitalize="off"
        wrap="off"
        rows={code.split('\n').length + 1}
        disabled={isDrawing}
        bind:value={code}
        oninput={() => from || inBrowser.set(DRAFT, code)}></textarea>
    </div>
    <div>
      {#if from}
        <div class="banner">
          <p>
            <b>This code came from {from}, and has not run.</b> Read it first. It would run in a sandbox, with no network,
            storage or page.
          </p>
          <button class="primary" onclick={() => (from = undefined)}>Run this code</button>
        </div>
      {/if}
      {#if problem}<p class="problem" role="alert">{problem}</p>{:else if preview}<TaskPreview own={preview} />{/if}
    </div>
  </div>
  <footer class="tools">
    <button onclick={() => dialog.close()}>Cancel</button>
    <button
      class="primary"
      disabled={!preview || problem !== undefined || from !== undefined || isDrawing}
      onclick={use}
    >
      {isDrawing ? 'Drawing its items…' : 'Use this task'}
    </button>
  </footer>
</dialog>
{#if questionFile}
  <FileDialog file={questionFile} ontask={finish} ondone={() => (questionFile = undefined)} />
{/if}

<style>
  dialog[open] {
    width: min(86rem, 94vw);
  }
  header {
    display: flex;
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 0.5rem;
  }
  .sides {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 1rem;
  }
  @media (width >= 1000px) {
    .sides {
      grid-template-columns: minmax(0, 5fr) minmax(0, 3fr);
    }
  }
  .code {
    display: flex;
    align-items: start;
    height: min(26rem, 55vh);
    overflow-y: auto;
    border: 1px solid var(--edge);
    border-radius: 0.5rem;
  }
  .code:focus-within {
    outline: 2px solid var(--accent);
  }
  pre,
  .code textarea {
    margin: 0;
    padding: 0.5rem;
    font:
      0.86rem / 1.55 ui-monospace,
      monospace;
  }
  pre {
    color: var(--muted);
    text-align: right;
  }
  .code textarea {
    flex: auto;
    min-height: 100%;
    border: 0;
    outline: none;
    resize: none;
  }
  footer {
    position: sticky;
    bottom: -1.15rem;
    justify-content: end;
    margin-block: -0.5rem;
    padding-block: 0.5rem;
    background: var(--card);
  }
  footer.tools button {
    padding-block: 0.4rem;
  }
</style>
