<script lang="ts" module>
  /** It outlives the view, so that a look at a run loses no prediction. */
  let kept: { key: string; taken: LessonSession } | undefined;

  function take(lesson: Lesson, session: Session): LessonSession {
    const key = JSON.stringify(lesson);
    if (kept?.key === key) return kept.taken;
    const left = kept?.taken;
    queueMicrotask(() => left?.leave());
    return (kept = { key, taken: lasting(() => new LessonSession(lesson, session)) }).taken;
  }
</script>

<script lang="ts">
  import { BUILT_IN_LESSONS, UNLISTED_LESSONS } from '../../formats/built-in-lessons';
  import { parseLesson, readLessonFile } from '../../formats/lesson-file';
  import { unpackFromLink } from '../../formats/link';
  import type { Lesson } from '../../runs/lessons/lesson';
  import { messageOf } from '../../text/errors';
  import { check } from '../checked';
  import CopyButton from '../controls/CopyButton.svelte';
  import FileDrop from '../controls/FileDrop.svelte';
  import FileInput from '../controls/FileInput.svelte';
  import { download } from '../downloads';
  import Frame from '../Frame.svelte';
  import { lasting } from '../lasting.svelte';
  import type { Session } from '../session.svelte';
  import { addressOf, linkTo, viewBeside } from '../views';
  import { LessonSession } from './lesson-session.svelte';
  import LessonPage from './LessonPage.svelte';

  const { session, path, packed }: { session: Session; path: string[]; packed?: string } = $props();
  const names = [...BUILT_IN_LESSONS.keys()];
  const { valid: taken, problem } = $derived(check(() => take(addressed(), session)));
  const place = $derived([...BUILT_IN_LESSONS.values()].findIndex((lesson) => lesson === taken?.lesson));
  const name = $derived(place < 0 ? undefined : names[place]);
  let refusal = $derived<string | undefined>(taken ? undefined : `Cannot open the lesson: ${problem}`);

  /** An address that names none goes back to the last one. */
  function addressed(): Lesson {
    if (packed !== undefined) return parseLesson(unpackFromLink(packed));
    const [wanted = names[0]] = path;
    const lesson =
      path.length === 0 && kept ? kept.taken.lesson : (BUILT_IN_LESSONS.get(wanted) ?? UNLISTED_LESSONS.get(wanted));
    if (!lesson) throw new Error('None has that name. Choose one from the list.');
    return lesson;
  }

  /** It goes into the address, which is then its link. */
  async function openFile([file]: (File | undefined)[]) {
    try {
      if (file) location.href = await linkTo('lessons', await readLessonFile(file));
      refusal = undefined;
    } catch (error) {
      refusal = `Cannot open ${file?.name}: ${messageOf(error)}`;
    }
  }

  function save(lesson: Lesson) {
    download(
      `${name ?? 'own'}.lesson.json`,
      new Blob([JSON.stringify(lesson, undefined, 2)], { type: 'application/json' }),
    );
  }

  function addressAt(step: number): string {
    return place + step in names ? addressOf('lessons', names[place + step]) : addressOf(viewBeside('lessons', step));
  }
</script>

<FileDrop ondrop={openFile} />

<Frame view="lessons" fold="All lessons" onturn={(step) => (location.hash = addressAt(step))}>
  {#snippet settings()}
    <nav aria-label="Lessons">
      {#each BUILT_IN_LESSONS as [own, { title }], index (own)}
        <a href={addressOf('lessons', own)} aria-current={own === name ? 'page' : undefined}>
          <b>{index + 1}</b>
          {title}
        </a>
      {/each}
    </nav>
    <h2>For teachers</h2>
    <p class="note">A lesson is a JSON file. Save one, edit it, and open it here: your copy then has its own link.</p>
    <div class="tools">
      {#if taken}
        <CopyButton
          caption="Copy link"
          text={() => (name ? new URL(addressAt(0), location.href).href : linkTo('lessons', taken.lesson))}
        />
        <button onclick={() => save(taken.lesson)}>Save lesson</button>
      {/if}
      <FileInput label="Lesson file" accept=".json" onpick={openFile}>Open a lesson…</FileInput>
    </div>
  {/snippet}
  {#if refusal}<p class="problem" role="alert">{refusal}</p>{/if}
  {#if taken}
    {#key taken}<LessonPage {taken} number={place + 1} />{/key}
    {#if place >= 0 && place + 1 < names.length}
      <a class="next" href={addressAt(1)}>Next: {BUILT_IN_LESSONS.get(names[place + 1])?.title} →</a>
    {/if}
  {/if}
</Frame>

<style>
  nav {
    display: grid;
    gap: 0.15rem;
  }
  nav a {
    display: flex;
    gap: 0.7rem;
    padding: 0.5rem 0.7rem;
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }
  nav a:hover,
  b {
    color: var(--accent);
  }
  nav a[aria-current] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  h2 {
    margin-bottom: -0.6rem;
    padding-top: 0.85rem;
    border-top: 1px solid var(--line);
  }
  .tools {
    margin-bottom: 1rem;
  }
  .next {
    justify-self: end;
    font-weight: 560;
  }
</style>
