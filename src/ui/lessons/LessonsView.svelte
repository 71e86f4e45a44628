<script lang="ts" module>
  /** It outlives the view, so that a look at another view stops no run. */
  let kept: { key: string; taken: LessonSession } | undefined;

  function take(lesson: Lesson, session: Session): LessonSession {
    const key = keyOf(lesson);
    if (kept?.key === key) return kept.taken;
    const left = kept?.taken;
    queueMicrotask(() => left?.close());
    return (kept = { key, taken: lasting(() => new LessonSession(lesson, session, recordLesson)) }).taken;
  }
</script>

<script lang="ts">
  import { BUILT_IN_LESSONS, currentName } from '../../formats/built-in-lessons';
  import { assertLessonSize, parseLesson } from '../../formats/lesson-file';
  import { unpackFromLink } from '../../formats/link';
  import { MODEL_KINDS, type Lesson } from '../../lessons/lesson';
  import { messageOf } from '../../text/errors';
  import { check } from '../checked';
  import CopyButton from '../controls/CopyButton.svelte';
  import FileDrop from '../controls/FileDrop.svelte';
  import FileInput from '../controls/FileInput.svelte';
  import { download } from '../downloads';
  import Frame from '../Frame.svelte';
  import { openFile } from '../open-file';
  import { lasting } from '../lasting.svelte';
  import type { Session } from '../session.svelte';
  import { addressOf, currentAddress, viewBeside } from '../views';
  import { keyOf, LessonSession } from './lesson-session.svelte';
  import HandIn from './HandIn.svelte';
  import { recordLesson } from './record';
  import Fold from '../setup/Fold.svelte';
  import LessonPage from './LessonPage.svelte';
  import { appearance } from '../appearance.svelte';
  import { inTab } from '../remembered';

  const { session, path, packed }: { session: Session; path: string[]; packed?: string } = $props();
  /** Past the end of any lesson. */
  const LAST_SLIDE = 98;

  /** A teacher's own lesson, as its link has it. It comes after the others. */
  let ownLink = $state(inTab.get('own-lesson') || undefined);
  const ownLesson = $derived(
    ownLink === undefined ? undefined : check(() => parseLesson(unpackFromLink(ownLink ?? ''))).valid,
  );
  const course = $derived([
    ...[...BUILT_IN_LESSONS].map(([name, { title }]) => ({ title, address: addressOf('lessons', name) })),
    ...(ownLesson ? [{ title: ownLesson.title, address: `${addressOf('lessons')}?x=${ownLink ?? ''}` }] : []),
  ]);

  /** An address that names none goes back to the last one. */
  const address = $derived(
    packed !== undefined
      ? `${addressOf('lessons')}?x=${packed}`
      : path.length > 0
        ? addressOf('lessons', currentName(path[0]))
        : inTab.get('lesson') || course[0].address,
  );
  const { valid: taken, problem } = $derived(check(() => take(addressed(), session)));
  const place = $derived(course.findIndex((lesson) => lesson.address === address));
  let refusal = $derived<string | undefined>(taken ? undefined : `Cannot open the lesson: ${problem}`);
  let slide = $derived(
    (void [path, packed],
    Math.max(
      0,
      Math.floor(
        Number(
          /[?&]slide=(\d+)/.exec(path.length > 0 || packed ? location.hash : (inTab.get('slide') ?? ''))?.[1] ?? 1,
        ),
      ) - 1,
    )),
  );
  let page = $state<LessonPage>();

  function addressed(): Lesson {
    const [route, link] = address.split('?x=') as [string, string?];
    if (link !== undefined) return parseLesson(unpackFromLink(link));
    const name = route.replace(/^.*\//, '');
    const lesson = BUILT_IN_LESSONS.get(name);
    if (!lesson) throw new Error('None has that name. Choose one from the list.');
    return lesson;
  }

  const withSlide = (route: string, index: number) =>
    index > 0 ? `${route}${route.includes('?') ? '&' : '?'}slide=${index + 1}` : route;

  $effect(() => {
    if (!taken || currentAddress().view !== 'lessons') return;
    inTab.set('lesson', address);
    inTab.set('slide', withSlide('', slide));
    if (packed !== undefined) inTab.set('own-lesson', (ownLink = packed));
    history.replaceState(undefined, '', withSlide(address, slide));
  });

  /** It goes into the address, which is then its link. */
  async function openLesson([file]: (File | undefined)[]) {
    if (!file) return;
    try {
      assertLessonSize(file.size);
      const opened = await openFile(session, file, { expected: 'lengthwise-lesson' });
      await opened.show();
      refusal = undefined;
    } catch (error) {
      refusal = `Cannot open ${file.name}: ${messageOf(error)}`;
    }
  }

  /** The next student gets none of this one's predictions and readings. */
  function forget() {
    for (const lesson of [...BUILT_IN_LESSONS.values(), ...(ownLesson ? [ownLesson] : [])])
      for (const kind of MODEL_KINDS) inTab.set(`${keyOf(lesson)} ${kind}`);
    taken?.startOver();
  }

  function save(lesson: Lesson) {
    download(
      `${/lessons\/(.+)/.exec(address)?.[1] ?? 'own'}.lesson.json`,
      new Blob([JSON.stringify(lesson, undefined, 2)], { type: 'application/json' }),
    );
  }

  /** Through the slides, and then on to the lesson or the view beside this one. */
  function turn(step: number) {
    const next = page?.slideAfter(step);
    const beside = place >= 0 && place + step >= 0 ? course.at(place + step) : undefined;
    if (next !== undefined) slide = next;
    else
      location.hash = beside
        ? withSlide(beside.address, step < 0 ? LAST_SLIDE : 0)
        : addressOf(viewBeside('lessons', step));
  }
</script>

<FileDrop ondrop={openLesson} />

<Frame view="lessons" fold="All lessons" onturn={turn}>
  {#snippet settings()}
    <nav aria-label="Lessons">
      {#each course as { title, address: href }, index (href)}
        <a {href} aria-current={index === place ? 'page' : undefined}>
          <b>{index + 1}</b>
          {title}
        </a>
      {/each}
    </nav>
    <HandIn onclear={forget} order={course.map(({ title }) => title)} />
    <Fold title="For teachers">
      <a href={addressOf('lessons', 'tour')}>Present the five-minute tour</a>
      <p class="note">A lesson is a JSON file. Save one, edit it, and open it here: your copy then has its own link.</p>
      <div class="tools">
        {#if taken}
          <CopyButton caption="Copy link" text={() => new URL(address, location.href).href} />
          <button onclick={() => save(taken.lesson)}>Save lesson</button>
        {/if}
        <FileInput label="Lesson file" accept=".json" onpick={openLesson}>Open a lesson…</FileInput>
      </div>
    </Fold>
  {/snippet}
  {#if refusal}<p class="problem" role="alert">{refusal}</p>{/if}
  {#if taken}
    {#key taken}<LessonPage {taken} number={place + 1} {slide} bind:this={page} />{/key}
    {#if place >= 0 && place + 1 < course.length && !appearance.isPresenting}
      <a class="next" href={course[place + 1].address}>Next: {course[place + 1].title} →</a>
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
    padding: 0.35rem 0.7rem;
    border-radius: 0.5rem;
    color: inherit;
    text-decoration: none;
  }
  b {
    flex: none;
    width: 1.2rem;
  }
  nav a:hover,
  b {
    color: var(--accent);
  }
  nav a[aria-current] {
    background: var(--accent-wash);
    color: var(--accent);
  }
  .next {
    justify-self: end;
    font-weight: 560;
  }
</style>
