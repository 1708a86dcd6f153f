import { randomUUID } from 'node:crypto'
import { FlowhostError } from '../../../core/error.ts'
import type { EmbeddingModel } from '../../../llm/types.ts'
import type { Manifest, VectorStore } from '../../stores/vector-store.ts'

/** Raise it with any change to lib/rag/analysis that alters the terms of a passage. */
export const analysisVersion = 2

const rebuild = 'Run `flowhost ingest --rebuild` to index everything again'

/** An earlier analysis is no obstacle, since queries still ask for its terms. */
export function checkAnalysis(manifest: Manifest): void {
  if (manifest.analysis <= analysisVersion) return
  const message = `The index was built by a newer Flowhost, which analyses text differently. ${rebuild}, or upgrade.`
  throw new FlowhostError('index_outdated', message)
}

/** Refuses another model than the index's own, since their vectors cannot be compared. */
export function checkModel(manifest: Manifest, model?: EmbeddingModel, dimensions?: number): void {
  const stored = manifest.embedding
  if (stored?.model !== (model && nameOf(model))) {
    const was = stored ? `with the embedding model "${stored.model}"` : 'without an embedding model'
    const now = model ? `"${nameOf(model)}"` : 'none'
    throw new FlowhostError(
      'embedding_model_changed',
      `The index was built ${was}, but ${now} is set now. ${rebuild}, or set EMBEDDING_MODEL back.`,
    )
  }
  if (stored && dimensions !== undefined && dimensions !== stored.dimensions) {
    throw new FlowhostError(
      'embedding_model_changed',
      `"${stored.model}" gave vectors of ${dimensions} numbers, but those in the index have ${stored.dimensions}. ${rebuild}.`,
    )
  }
}

/** Refuses an index that this version and this model cannot add to. */
export function checkManifest(
  manifest: Manifest | undefined,
  model: EmbeddingModel | undefined,
  dimensions?: number,
): void {
  if (!manifest) return
  checkAnalysis(manifest)
  checkModel(manifest, model, dimensions)
}

/** Creates the store if need be, and checks that it takes this model's vectors. */
export async function prepareStore(
  store: VectorStore,
  model: EmbeddingModel | undefined,
  dimensions: number | undefined,
): Promise<Manifest> {
  const embedding = model && dimensions ? { model: nameOf(model), dimensions } : null
  const wanted = { analysis: analysisVersion, embedding, id: randomUUID() }
  if (!(await store.manifest())) await store.create(wanted)
  const manifest = (await store.manifest()) ?? wanted
  checkManifest(manifest, model, dimensions)
  return manifest
}

/** A model written in plain JavaScript may have no name. */
function nameOf(model: EmbeddingModel): string {
  return model.model ?? 'unnamed'
}
