import { Settings } from '../../llm/index.ts'
import { checkAnalysis, checkModel } from '../../rag/indexing/revisions/manifest.ts'
import { projectIndex } from '../../rag/indexing/project-index.ts'
import { QdrantVectorStore } from '../../rag/stores/qdrant/qdrant-store.ts'
import { type Check, type CheckRunner, type Finding, ok, skip } from './check.ts'

const advice = {
  embeddings: 'Check EMBEDDING_MODEL, and that its server runs.',
  qdrant: 'Check that Qdrant runs, and QDRANT_URL.',
  index: 'Run `flowhost ingest --rebuild` to index everything again.',
}

export async function checkRetrieval(run: CheckRunner): Promise<Check[]> {
  let dimensions: number | undefined
  const [embeddings, qdrant] = await Promise.all([
    run({ name: 'embeddings', advice: advice.embeddings }, async () => {
      const model = Settings.embedModel
      if (!model) return skip('Search uses keywords only. Set EMBEDDING_MODEL to add meaning.')
      dimensions = (await model.getTextEmbedding('Does this work?')).length
      return ok(`"${model.model}" gives vectors of ${dimensions} numbers.`)
    }),
    run({ name: 'qdrant', advice: advice.qdrant }, reachesQdrant),
  ])
  const index = await run({ name: 'index', advice: advice.index }, async () =>
    qdrant.status === 'fail' ? skip('It needs Qdrant.') : matchesModel(dimensions),
  )
  return [embeddings, qdrant, index]
}

async function reachesQdrant(): Promise<Finding> {
  const { vectorStore, ownsStore } = projectIndex()
  if (!(vectorStore instanceof QdrantVectorStore)) {
    return skip(
      ownsStore
        ? 'QDRANT_URL is not set, so the index is in storage/.'
        : 'The project has a vectorStore of its own.',
    )
  }
  const store = ownsStore ? new QdrantVectorStore({ maxRetries: 0 }) : vectorStore
  const state = (await store.manifest()) ? 'exists' : 'will be made with the first document'
  return ok(`Qdrant answers. The collection "${store.collectionName}" ${state}.`)
}

async function matchesModel(dimensions: number | undefined): Promise<Finding> {
  const { vectorStore, embedModel } = projectIndex()
  const manifest = await vectorStore.manifest()
  if (!manifest) return skip('There is none yet. Put files in data/, and run `flowhost ingest`.')
  checkAnalysis(manifest)
  checkModel(manifest, embedModel, dimensions)
  await vectorStore.verify?.()
  const built = manifest.embedding ? `with "${manifest.embedding.model}"` : 'for keywords only'
  return ok(`It was built ${built}, which matches the settings.`)
}
