import type { Lesson } from '../runs/lessons/lesson';
import { parseLesson } from './lesson-file';

const FILES = import.meta.glob('../../lessons/*.json', { eager: true, import: 'default' });

/** By the name in their links. A file is `NUMBER-NAME.json`, and the numbers give the order. */
export const BUILT_IN_LESSONS: ReadonlyMap<string, Lesson> = new Map(
  Object.entries(FILES)
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([path, json]) => [path.replace(/^.*\/\d*-?|\.json$/g, ''), parseLesson(json)]),
);
