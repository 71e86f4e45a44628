<script lang="ts">
  import { endpointSchema } from '../../inference/endpoint/address';
  import { messageOf } from '../../text/errors';
  import type { ModelShelf } from '../model-shelf.svelte';
  import { openEndpoint } from '../workers';
  import Field from './Field.svelte';
  import { LABELS } from './labels';

  let { draft = $bindable(), shelf }: { draft: { endpoint?: string; model: string }; shelf: ModelShelf } = $props();
  const url = $derived(endpointSchema.safeParse(draft.endpoint).data);
  /** What one server has said. It is not shown beside another's address. */
  let heard = $state.raw<{ url: string; names?: string[]; problem?: string }>();
  const current = $derived(heard?.url === url ? heard : undefined);

  async function connect(asked: string) {
    const engine = openEndpoint();
    heard = { url: asked };
    try {
      const names = await engine.models({ url: asked, key: shelf.keyFor(asked) });
      heard = { url: asked, names };
      if (asked === url && names.length > 0 && !names.includes(draft.model)) draft.model = names[0];
    } catch (error) {
      heard = { url: asked, problem: messageOf(error) };
    }
    engine.close();
  }
</script>

<Field label={LABELS.endpoint} hint="Ollama, llama.cpp, vLLM, or any server with OpenAI’s routes.">
  <input type="url" placeholder="http://localhost:11434/v1" spellcheck="false" bind:value={draft.endpoint} />
</Field>
<Field label="API key" hint="If it needs one. It goes to this host alone, and is never stored.">
  <input
    type="password"
    autocomplete="off"
    disabled={!url}
    bind:value={() => (url ? shelf.keyFor(url) : ''), (key) => url && shelf.setKey(url, key)}
  />
</Field>
<Field label="Model name" hint={draft.model ? undefined : 'Type it, or list them.'}>
  {#if current?.names?.includes(draft.model)}
    <select bind:value={draft.model}>
      {#each new Set(current.names) as name (name)}<option>{name}</option>{/each}
    </select>
  {:else}
    <input placeholder="qwen2.5:7b" spellcheck="false" bind:value={draft.model} />
  {/if}
</Field>
<button disabled={!url} onclick={() => url && connect(url)}>List its models</button>
{#if current?.problem}<p class="problem" role="alert">{current.problem}</p>
{:else if current && !current.names}<p class="note" role="status">Asking…</p>
{:else if current?.names?.length === 0}<p class="note" role="status">It lists none. Type the model’s name.</p>{/if}
