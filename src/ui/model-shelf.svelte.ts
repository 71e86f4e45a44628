import type { ModelRequest } from '../inference/engine';
import { readArchitecture, type Architecture } from '../model/architecture';
import { blobsOf, readText } from '../model/sources/files';
import { isHubId } from '../model/sources/model-id';
import { filesOf, type ModelSource } from '../model/sources/source';
import { EMBEDDED_RECIPES, FIRST_MODEL } from '../runs/models/embedded';
import type { HostSettings } from '../runs/page-settings';
import type { RunModel } from '../formats/run-file';
import type { Experiment } from '../runs/grid/schema';
import { deleteSavedModel, listSavedModels, saveModel, type SavedModel } from '../formats/storage/saved-models';
import type { ModelBytes } from '../training/blueprint';
import { recipeIn, type Recipe } from '../training/recipe';
import { embeddedSource } from './embedded-source';

export interface ModelChoice {
  experiment: Pick<Experiment, 'model' | 'adapter' | 'bits' | 'backend'>;
  recipe?: Recipe;
}

/** The models that the page has without the Hub. Where names clash, a folder's comes first. */
export class ModelShelf {
  folder = $state.raw<{ source: ModelSource; recipe?: Recipe }>();
  /** Where the folder has a model that the engine can run. */
  folderArchitecture = $state.raw<Architecture>();
  adapterFolder = $state.raw<ModelSource>();
  /** For gated models. It is held here alone, and never in the settings, which are saved and shared. */
  token = $state('');
  saved = $state.raw<SavedModel[]>([]);
  // Where storage is blocked, nothing can have been saved.
  readonly loaded = listSavedModels().then(
    (saved) => void (this.saved = saved),
    () => undefined,
  );

  constructor(private readonly host: HostSettings) {
    this.folder = host.folder && { source: host.folder, recipe: host.recipe };
    this.adapterFolder = host.adapter;
    if (host.folder) void this.measureFolder(host.folder);
  }

  get firstModel(): string {
    return this.host.folder?.name ?? this.host.builtIn ?? FIRST_MODEL;
  }

  /** Undefined for a model that was not trained here. */
  recipeOf(name: string): Recipe | undefined {
    if (name === this.folder?.source.name) return this.folder.recipe;
    return this.savedAs(name)?.recipe ?? EMBEDDED_RECIPES.get(name);
  }

  /** Whether it needs no Hub. */
  has(name: string): boolean {
    return name === this.folder?.source.name || this.recipeOf(name) !== undefined;
  }

  /** `earlier` is the model that began the work, whose revision it must have. */
  async requestFor({ experiment, recipe }: ModelChoice, earlier?: Omit<RunModel, 'backend'>): Promise<ModelRequest> {
    const { model, adapter, bits, backend } = experiment;
    const isLocal = { [model]: this.has(model), [adapter]: !adapter || adapter === this.adapterFolder?.name };
    const absent = earlier && Object.keys(isLocal).find((name) => !isLocal[name] && !isHubId(name));
    if (absent)
      throw new Error(
        `This run needs ${absent}, which the page does not have. Pick its folder under Model, and resume.`,
      );
    if (JSON.stringify(recipe) !== JSON.stringify(this.recipeOf(model)))
      throw new Error('It is no longer the model that began this run.');
    const adapterSource = isLocal[adapter] ? this.adapterFolder : this.onHub(adapter, earlier?.adapter?.revision);
    const source = await this.sourceOf(model, earlier?.revision);
    return { source, adapter: adapter ? adapterSource : undefined, bits, backend, isTiny: recipe !== undefined };
  }

  async addFolder(source: ModelSource): Promise<void> {
    this.folder = { source, recipe: await recipeIn(await filesOf(source)) };
    await this.measureFolder(source);
  }

  /** Returns the name that it got. */
  async save(name: string, recipe: Recipe, files: ModelBytes): Promise<string> {
    const saved = await saveModel({ name, recipe, files: blobsOf(files) });
    this.saved = [...this.saved, saved];
    return saved.name;
  }

  async delete(name: string): Promise<void> {
    await deleteSavedModel(name);
    this.saved = this.saved.filter((model) => model.name !== name);
  }

  savedAs(name: string): SavedModel | undefined {
    return this.saved.find((model) => model.name === name);
  }

  private async sourceOf(name: string, revision?: string): Promise<ModelSource> {
    if (name === this.folder?.source.name) return this.folder.source;
    const saved = this.savedAs(name);
    if (saved) return { kind: 'folder', name, files: saved.files };
    return EMBEDDED_RECIPES.has(name) ? embeddedSource(name) : this.onHub(name, revision);
  }

  /** What is wrong with a config is reported when the model is loaded. */
  private async measureFolder(source: ModelSource): Promise<void> {
    const read = async () => {
      const files = await filesOf(source);
      if (files.sizes.has('config.json')) return readArchitecture(JSON.parse(await readText(files, 'config.json')));
      const { inspectGguf } = await import('../model/sources/gguf/gguf');
      return (await inspectGguf(files, 8, { bytes: Infinity, holder: '' })).layout.architecture;
    };
    this.folderArchitecture = await read().catch(() => undefined);
  }

  private onHub(name: string, revision?: string): ModelSource {
    return { kind: 'hub', name, endpoint: this.host.hub, token: this.token, revision };
  }
}
