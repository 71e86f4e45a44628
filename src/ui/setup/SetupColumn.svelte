<script lang="ts">
  import Segmented from '../Segmented.svelte';
  import type { Session } from '../session.svelte';
  import Field from './Field.svelte';
  import GridSettings from './GridSettings.svelte';
  import { LABELS } from './labels';
  import ModelPicker from './ModelPicker.svelte';
  import PromptSettings from './PromptSettings.svelte';
  import RunControls from './RunControls.svelte';
  import TaskSettings from './TaskSettings.svelte';

  const { session }: { session: Session } = $props();
</script>

<aside>
  <div class="settings">
    <header>
      <h1><img src="icon.svg" alt="" width="22" height="22" /> Lengthwise</h1>
      <p class="note">Watch a language model fail as proofs get longer, and see what its layers know.</p>
    </header>
    <fieldset disabled={session.isBusy} aria-label="Settings">
      <ModelPicker {session} />
      <TaskSettings bind:draft={session.draft} />
      <div>
        <details>
          <summary>Grid and items</summary>
          <div class="fold"><GridSettings bind:draft={session.draft} /></div>
        </details>
        <details>
          <summary>Instructions and layout</summary>
          <div class="fold"><PromptSettings bind:draft={session.draft} /></div>
        </details>
        <details>
          <summary>Engine</summary>
          <div class="fold">
            <Field label={LABELS.bits} group hint="At 4 bits a small model’s answers change a good deal.">
              <Segmented
                label={LABELS.bits}
                options={[
                  [4, '4-bit'],
                  [8, '8-bit'],
                  [32, 'Unquantized'],
                ]}
                bind:value={session.draft.bits}
              />
            </Field>
            <Field label={LABELS.backend} group>
              <Segmented
                label={LABELS.backend}
                options={[
                  ['auto', 'Auto'],
                  ['webgpu', 'WebGPU'],
                  ['wasm', 'WASM'],
                ]}
                bind:value={session.draft.backend}
              />
            </Field>
          </div>
        </details>
      </div>
    </fieldset>
  </div>
  <RunControls {session} />
</aside>

<style>
  aside {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--card);
  }
  @media (width >= 800px) {
    aside {
      position: sticky;
      top: 0;
      height: 100vh;
    }
  }
  .settings {
    padding: 1.15rem 1.25rem 0;
    overflow-y: auto;
  }
  h1 {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    margin-bottom: 0.2rem;
    font-size: 1.4rem;
    font-weight: 680;
    letter-spacing: -0.02em;
  }
  fieldset,
  .fold {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.85rem;
  }
  fieldset {
    min-width: 0;
    margin: 1.1rem 0 0;
    padding: 0;
    border: 0;
  }
  fieldset:disabled {
    opacity: 0.65;
  }
  fieldset :global(.pair) {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.6rem;
  }
  details {
    border-top: 1px solid var(--line);
  }
  summary {
    padding: 0.55rem 0;
    font-weight: 520;
  }
  .fold {
    padding-bottom: 1rem;
  }
</style>
