<script lang="ts">
  import type { MemoryLimit } from '../../inference/backends/backend';
  import { EMBEDDED_RECIPES } from '../../runs/models/embedded';
  import { LISTED_MODELS, listedModel, shortName } from '../../runs/models/listed';
  import { DEFAULT_BITS } from '../../runs/grid/presets';
  import { downloadFolder } from '../downloads';
  import type { Session } from '../session.svelte';
  import Field from './Field.svelte';
  import FolderInput from './FolderInput.svelte';
  import GpuNote from './GpuNote.svelte';
  import HubIdInput from './HubIdInput.svelte';
  import { LABELS } from './labels';
  import { expectedLimit, modelCaption, modelNote } from './model-fit';

  const { session }: { session: Session } = $props();
  const shelf = $derived(session.shelf);
  // No Hub id or folder name has a slash in front.
  const [OTHER, FOLDER] = ['/other', '/folder'];
  let typing = $state(false);
  let folderInput: FolderInput;

  const groups = $derived.by(() => {
    const folder = shelf.folder?.source.name;
    const others = (names: Iterable<string>) => [...new Set(names)].filter((name) => name !== folder);
    return Object.entries({
      Pretrained: others([...LISTED_MODELS, ...session.model.cached].map(({ id }) => id)),
      'Tiny, built in': others(EMBEDDED_RECIPES.keys()),
      'Trained in this browser': others(shelf.saved.map(({ name }) => name)),
      'From a folder': folder === undefined ? [] : [folder],
    }).filter(([, names]) => names.length > 0);
  });
  const isOffered = $derived(groups.some(([, names]) => names.includes(session.draft.model)));
  const shown = $derived(typing || !isOffered ? OTHER : session.draft.model);
  const saved = $derived(shelf.savedAs(shown));
  const listed = $derived(listedModel(shown));

  let limit = $state.raw<MemoryLimit>();
  // Asking for the GPU would slow the first picture.
  $effect(() => {
    if (!session.isBusy) void expectedLimit(session.draft.backend).then((found) => (limit = found));
  });

  function caption(name: string): string {
    const model = listedModel(name);
    // A tiny model is unquantized, which says nothing of how a pretrained one would run.
    const bits = shelf.recipeOf(session.draft.model) ? DEFAULT_BITS : session.draft.bits;
    return model && name !== shown ? modelCaption(model, bits, limit) : shortName(name);
  }

  function choose(select: HTMLSelectElement) {
    if (select.value === FOLDER) {
      select.value = shown;
      folderInput.open();
      return;
    }
    typing = select.value === OTHER;
    session.chooseModel(typing ? '' : select.value);
  }

  function remove(name: string) {
    if (confirm(`Delete ${name} from this browser?`)) void session.deleteModel(name);
  }
</script>

<Field label={LABELS.model} hint={listed && modelNote(listed, session.draft.bits, limit)}>
  <select value={shown} onchange={({ currentTarget }) => choose(currentTarget)}>
    {#each groups as [label, names] (label)}
      <optgroup {label}>
        {#each names as name (name)}<option value={name}>{caption(name)}</option>{/each}
      </optgroup>
    {/each}
    <option value={OTHER}>Another Hub model…</option>
    <option value={FOLDER}>A local folder…</option>
  </select>
</Field>
{#if !shelf.recipeOf(shown)}<GpuNote mayAsk={!session.isBusy} />{/if}
{#if shown === OTHER}
  <Field
    label="Hub id"
    hint="Any Qwen2, Qwen3, Llama or Mistral model, in safetensors or GGUF. End with :Q4_K_M to pick a file."
  >
    <HubIdInput bind:id={session.draft.model} />
  </Field>
{/if}
{#if shown === OTHER || listed?.mayNeedToken}
  <Field label="Access token" hint="Only for a gated or private model. It goes to the Hub alone, and is never stored.">
    <input type="password" placeholder="hf_…" autocomplete="off" bind:value={shelf.token} />
  </Field>
{/if}
{#if saved}
  <div class="pair">
    <button onclick={() => downloadFolder(saved.name, saved.files)}>Export model</button>
    <button onclick={() => remove(saved.name)}>Delete model</button>
  </div>
{/if}
<FolderInput
  label="Checkpoint folder"
  bind:this={folderInput}
  onpick={(folder) => {
    typing = false;
    void session.useFolder(folder);
  }}
/>
