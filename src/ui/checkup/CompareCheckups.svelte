<script lang="ts">
  import { browserStore } from '../../formats/storage/database';
  import { Checkup, checkupName } from '../../jobs/checkup';
  import { changesOf } from '../../analysis/checkup/changes';
  import { messageOf } from '../../text/errors';
  import { download } from '../downloads';
  import { addressOf } from '../views';
  import { workers } from '../workers';
  import CheckupRows from './CheckupRows.svelte';

  const { ids }: { ids: string[] } = $props();

  const pair = $derived.by(async () => {
    const stored = await Promise.all(ids.map((id) => browserStore.read(id, false)));
    if (stored.length !== 2 || stored.some(({ entry }) => entry.kind !== Checkup.kind))
      throw new Error('Tick two checkups, and nothing else.');
    const [a, b] = stored.map((stored) => new Checkup(stored, workers.openProbes));
    // It throws if they have nothing in common.
    changesOf(a, b);
    return [a, b];
  });

  async function save(a: Checkup, b: Checkup) {
    const { checkupPage } = await import('../../figures/checkup-page');
    download('compared.checkup.html', new Blob([checkupPage(b, a)], { type: 'text/html' }));
  }
</script>

{#await pair}
  <p class="card empty" role="status">Reading the checkups…</p>
{:then [a, b]}
  <div class="card tools">
    <a href={addressOf('runs')}>← All runs</a>
    <button onclick={() => (location.hash = addressOf('runs', 'checkups', ...ids.toReversed()))}>Swap</button>
    <button onclick={() => save(a, b)}>Save as HTML</button>
  </div>
  <CheckupRows title="A is {checkupName(a.head)}. B is {checkupName(b.head)}." earlier={a} examined={b} />
{:catch error}
  <p class="problem" role="alert">Cannot compare them: {messageOf(error)}</p>
{/await}
