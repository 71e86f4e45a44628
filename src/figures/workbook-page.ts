import { APP_VERSION } from '../formats/versioned';
import type { Workbook, WorkbookEntry } from '../formats/workbook';
import { tag } from './markup';
import { htmlPage, htmlTable } from './standalone';

/** A lesson's terms of the glossary, as the words that they show. */
const plainProse = (text: string) => text.replace(/\[\[(?:[^|\]]*\|)?(.+?)\]\]/g, '$1');

function entryMarkup({ ask, prediction, result, reading, written }: WorkbookEntry) {
  const rows = [
    ['Prediction', prediction ?? 'None was made.'],
    ['Result', reading === undefined ? 'It was not run.' : (result ?? 'Inconclusive.')],
    ...(reading === undefined ? [] : [['Reading', reading]]),
    ['Answer', written?.trim() ? written : 'None was written.'],
  ];
  return [tag('h3', {}, plainProse(ask)), htmlTable({ rows })];
}

/** The file that a student hands in. `figuresOf` gives a lesson's figures, as this program drew them. */
export function workbookPage({ student, pages }: Workbook, figuresOf: (title: string) => string | undefined): string {
  const lessons = pages.map(({ title, provenance, entries }) => [
    tag('h2', {}, title),
    provenance && tag('p', { class: 'note' }, provenance),
    entries.map(entryMarkup),
    provenance && { markup: figuresOf(title) ?? tag('p', {}, 'The browser had no room for its figures.').markup },
  ]);
  const made = `Lengthwise ${APP_VERSION}, ${new Date().toISOString().slice(0, 10)}`;
  const style = '\ntd:first-child { color: #5d6575; white-space: nowrap } figure { margin-top: 1.5rem }';
  return htmlPage(
    student.trim() ? `Answers of ${student}` : 'Answers to the lessons',
    [tag('p', { class: 'note' }, made), lessons],
    { style },
  );
}
