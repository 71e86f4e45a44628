<script lang="ts">
  import { trainingSet, trainingSetSize } from '../../formats/training-set';
  import { LIMITS, type Experiment } from '../../experiments/experiment';
  import { messageOf } from '../../text/errors';
  import { counted } from '../../text/units';
  import FileInput from '../controls/FileInput.svelte';
  import { download } from '../downloads';
  import type { Session } from '../session.svelte';
  import Field from './Field.svelte';
  import HubIdInput from './HubIdInput.svelte';
  import { LABELS } from './labels';
  import { pickedFolder } from './picked-folder';

  const { session }: { session: Session } = $props();
  /** The file is built in memory. The command line has no such limit. */
  const MAX_EXAMPLES = 100_000;
  const SLICE_MS = 30;
  let perCell = $state(100);
  let written = $state<number>();
  let problem = $state<string>();
  const experiment = $derived(session.checked.valid && { ...session.checked.valid.experiment, perCell });
  const size = $derived(experiment ? trainingSetSize(experiment) : 0);
  const isAllowed = $derived(Number.isInteger(perCell) && size > 0 && size <= MAX_EXAMPLES);

  async function exportSet(settings: Experiment) {
    const lines: string[] = [];
    problem = undefined;
    try {
      let turnAt = 0;
      for (const example of trainingSet(settings)) {
        lines.push(`${JSON.stringify(example)}\n`);
        if (performance.now() < turnAt) continue;
        written = lines.length;
        await new Promise((resolve) => setTimeout(resolve));
        turnAt = performance.now() + SLICE_MS;
      }
      download(`${settings.task}-${settings.regime}.jsonl`, new Blob(lines, { type: 'application/jsonl' }));
    } catch (error) {
      problem = messageOf(error);
    }
    written = undefined;
  }
</script>

<Field
  label="Training examples per cell"
  hint={size > MAX_EXAMPLES
    ? `The page writes at most ${counted(MAX_EXAMPLES, 'example')}. For more, use lengthwise training-set.`
    : `${counted(size, 'example')} of the regime’s seen lengths, worded as above, in JSONL that TRL reads.`}
>
  <input type="number" min="1" max={LIMITS.perCell} bind:value={perCell} />
</Field>
<button disabled={!isAllowed || written !== undefined} onclick={() => experiment && exportSet(experiment)}>
  {written === undefined ? 'Export training set' : `Writing: ${counted(written, 'example')}`}
</button>
{#if problem}<p class="problem" role="alert">{problem}</p>{/if}
{#if session.engine === 'lengthwise'}<Field
    label={LABELS.adapter}
    hint="A PEFT LoRA adapter’s Hub id, to run over the model. Empty for none."
  >
    <HubIdInput bind:id={session.draft.adapter} />
  </Field>
  <FileInput label="LoRA folder" isFolder onpick={async (files) => session.useFolder(await pickedFolder(files), true)}>
    Pick an adapter’s folder…
  </FileInput>{/if}
