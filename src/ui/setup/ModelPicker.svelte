<script lang="ts">
  import { LISTED_MODELS, shortName } from '../../experiment/models';
  import type { Session } from '../session.svelte';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import { pickedFolder } from './picked-folder';

  const { session }: { session: Session } = $props();
  // No Hub id or folder name has a slash in front.
  const [OTHER, FOLDER] = ['/other', '/folder'];
  let typing = $state(false);
  let folderInput = $state<HTMLInputElement>();

  const offered = $derived([
    ...new Set([
      ...LISTED_MODELS.map(({ id }) => id),
      ...session.model.cached.map(({ id }) => id),
      ...(session.folder ? [session.folder.name] : []),
    ]),
  ]);
  const shown = $derived(typing || !offered.includes(session.draft.model) ? OTHER : session.draft.model);

  function choose(select: HTMLSelectElement) {
    if (select.value === FOLDER) {
      select.value = shown;
      folderInput?.click();
      return;
    }
    typing = select.value === OTHER;
    session.draft.model = typing ? '' : select.value;
  }

  function takeFolder(input: HTMLInputElement) {
    if (!input.files?.length) return;
    typing = false;
    session.useFolder(pickedFolder([...input.files]));
    input.value = '';
  }

  /** People paste the model's page as often as its id. */
  const idOf = (text: string) => text.trim().replace(/^https?:\/\/[^/]+\/([^/]+\/[^/?#]+).*$/, '$1');
</script>

<Field label={LABELS.model}>
  <select value={shown} onchange={({ currentTarget }) => choose(currentTarget)}>
    {#each offered as id (id)}<option value={id}>{shortName(id)}</option>{/each}
    <option value={OTHER}>Another Hub model…</option>
    <option value={FOLDER}>A local folder…</option>
  </select>
</Field>
{#if shown === OTHER}
  <Field label="Hub id" hint="Any Qwen2, Llama or Mistral checkpoint with safetensors weights.">
    <input
      placeholder="owner/name"
      spellcheck="false"
      bind:value={() => session.draft.model, (text) => (session.draft.model = idOf(text))}
    />
  </Field>
{/if}
<input
  hidden
  type="file"
  webkitdirectory
  bind:this={folderInput}
  onchange={({ currentTarget }) => takeFolder(currentTarget)}
/>
