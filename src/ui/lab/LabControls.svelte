<script lang="ts">
  import { storeBytes } from '../../probes/places';
  import { itemCount } from '../../jobs/lab/plan';
  import { counted, formatBytes } from '../../text/units';
  import Controls from '../setup/Controls.svelte';
  import { buttonsOf, modelCost } from '../setup/model-controls';
  import type { LabSession } from './lab-session.svelte';

  const { lab }: { lab: LabSession } = $props();
  const { valid: settings, problem } = $derived(lab.checked);
  const { session, shape } = $derived({ session: lab.session, shape: lab.shape });

  const note = $derived.by(() => {
    if (!settings) return undefined;
    const items = itemCount(lab.sources, settings.perSet);
    const size = shape
      ? `take up to ${formatBytes(storeBytes(shape, settings.sites, items))}`
      : 'are sized once the model is read';
    return `${counted(items, 'item')}, whose activations ${size}.`;
  });

  const buttons = $derived(
    lab.sets.isLoading && !session.host.isBusy
      ? { action: { caption: 'Downloading sets…' }, stop: { caption: 'Cancel', act: () => lab.sets.cancelDownloads() } }
      : buttonsOf(lab.desk, session.host, { caption: 'Run', act: settings && (() => lab.start()) }),
  );
</script>

<Controls
  {...buttons}
  cost={settings && modelCost(session)}
  problem={session.draft.model === '' || lab.sets.isLoading ? undefined : problem}
  {note}
/>
