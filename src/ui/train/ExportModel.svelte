<script lang="ts">
  import { blobsOf } from '../../model/sources/files';
  import { ownTaskOf } from '../../tasks/registry';
  import type { TaskSettings } from '../../tasks/settings';
  import type { ModelBytes } from '../../training/setup';
  import { sharedFiles } from '../../training/task-file';
  import { downloadFolder } from '../downloads';

  interface Props {
    models: { name: string; files: ModelBytes | Record<string, Blob> }[];
    /** What they were trained on, if that was done here. */
    trained?: TaskSettings;
    caption?: string;
    label?: string;
  }
  const { models, trained, caption = 'Export model', label }: Props = $props();

  const isOfFile = $derived(trained?.ownTask?.source === 'question file');

  async function save(withQuestions: boolean) {
    for (const { name, files } of models) {
      const bytes: ModelBytes = {};
      for (const [file, content] of Object.entries<Blob | Uint8Array<ArrayBuffer>>(files))
        bytes[file] = content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content;
      await downloadFolder(name, blobsOf(sharedFiles(bytes, trained?.task ?? '', withQuestions)));
    }
  }
</script>

<button
  aria-label={label}
  title={isOfFile ? 'It holds none of the file’s questions. A tiny model’s vocabulary has their words.' : undefined}
  onclick={() => save(false)}
>
  {caption}
</button>
{#if isOfFile && trained && ownTaskOf(trained.task)}<button onclick={() => save(true)}>
    Export with its questions
  </button>{/if}
