import type { Lesson } from '../lessons/lesson';
import { parseLesson } from './lesson-file';

/** By the name in their links. A file is `NUMBER-NAME.json`, and the numbers give the order. */
function lessonsIn(files: Record<string, unknown>): ReadonlyMap<string, Lesson> {
  return new Map(
    Object.entries(files)
      .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
      .map(([path, json]) => [path.replace(/^.*\/\d*-?|\.json$/g, ''), parseLesson(json)]),
  );
}

export const BUILT_IN_LESSONS = lessonsIn(import.meta.glob('../../lessons/*.json', { eager: true, import: 'default' }));

/** They are no part of the course, and their links still open. */
export const UNLISTED_LESSONS = lessonsIn(
  import.meta.glob('../../lessons/unlisted/*.json', { eager: true, import: 'default' }),
);
