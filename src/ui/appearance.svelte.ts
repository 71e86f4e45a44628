import { MediaQuery } from 'svelte/reactivity';
import { innerHeight, innerWidth } from 'svelte/reactivity/window';
import { inBrowser, inTab } from './remembered';

/** Type keeps its size up to this screen, and then grows with it. */
const DESK = { width: 1920, height: 1000 };
/** What presenter mode fits into the screen, in unscaled pixels. */
const STAGE = { width: 1280, height: 740, leastScale: 1.15 };

/** The theme and the size of type, which figures follow too. */
class Appearance {
  private chosenTheme = $state(inBrowser.get('theme'));
  private presenting = $state(inTab.get('presenting') === 'yes');
  private readonly systemIsDark = new MediaQuery('prefers-color-scheme: dark');

  readonly isDark = $derived(this.chosenTheme ? this.chosenTheme === 'dark' : this.systemIsDark.current);

  readonly scale = $derived.by(() => {
    const { width, height } = this.presenting ? STAGE : DESK;
    const fitting = Math.min((innerWidth.current ?? 0) / width, (innerHeight.current ?? 0) / height);
    return Math.round(20 * Math.max(this.presenting ? STAGE.leastScale : 1, fitting)) / 20;
  });

  get isPresenting(): boolean {
    return this.presenting;
  }

  set isPresenting(isOn: boolean) {
    this.presenting = isOn;
    inTab.set('presenting', isOn ? 'yes' : '');
  }

  apply(): void {
    const { dataset, style } = document.documentElement;
    dataset.theme = this.isDark ? 'dark' : 'light';
    style.setProperty('--scale', String(this.scale));
  }

  /** Choosing the system's own theme goes back to following the system. */
  switchTheme(): void {
    this.chosenTheme = this.isDark === this.systemIsDark.current ? (this.isDark ? 'light' : 'dark') : '';
    inBrowser.set('theme', this.chosenTheme);
  }
}

export const appearance = new Appearance();
