import type { Schemas } from '@qdrant/js-client-rest'
import { FlowhostError, isFlowhostError } from '../../../core/error.ts'
import { isRecord } from '../../../core/json.ts'
import type { Manifest, ReadChunksOptions } from '../vector-store.ts'
import type { Call, Connection } from './connection.ts'
import { denseName, sparseName } from './points.ts'

/** The version of the points' layout. */
const format = 1

/** Kept in the collection's metadata. */
type Label = Manifest & { format: number }

const payloadIndexes: Record<string, Schemas['PayloadSchemaType']> = {
  source: 'keyword',
  revision: 'keyword',
  partition: 'keyword',
  tags: 'keyword',
  position: 'integer',
}

/** One collection of ours. Somebody else's is never written to or dropped. */
export class Collection {
  readonly #connection: Connection
  readonly #name: string
  readonly #target: { collection_name: string }
  #indexed = new Set<string>()
  #pageSize = 1000
  #hasEmbeddings = false
  /** The aliases that went with a dropped collection, to be given to its successor. */
  #lostAliases: Schemas['AliasDescription'][] = []

  constructor(connection: Connection, name: string) {
    if (!/^[^<>:"/\\|?*\p{Cc}]{1,255}$/u.test(name) || /^\.+$/.test(name)) {
      const message = `"${name}" cannot name a Qdrant collection. Use letters, digits, - and _.`
      throw new FlowhostError('invalid_option', message)
    }
    this.#connection = connection
    this.#name = name
    this.#target = { collection_name: name }
  }

  async manifest(): Promise<Manifest | undefined> {
    const label = await this.#label()
    if (!label) return undefined
    // Also completes a creation that was interrupted, or that another instance has just begun.
    for (const [field, type] of Object.entries(payloadIndexes)) await this.ensureIndex(field, type)
    return { analysis: label.analysis, embedding: label.embedding ?? null, id: label.id }
  }

  async create(manifest: Manifest): Promise<void> {
    const size = manifest.embedding?.dimensions
    const settings: Schemas['CreateCollection'] = {
      vectors: size ? { [denseName]: { size, distance: 'Cosine' } } : {},
      sparse_vectors: { [sparseName]: { modifier: 'idf' } },
      // A cluster would make a shard per node, and each shard weighs terms by its own counts.
      shard_number: 1,
      metadata: { flowhost: { format, ...manifest } satisfies Label },
    }
    const target = { collection_name: this.#lostAliases[0]?.collection_name ?? this.#name }
    await this.#connection
      .request((api, init) => api.createCollection({ ...target, ...settings }, init))
      .catch(unlessItExists)
    if (this.#lostAliases.length > 0) {
      const actions = this.#lostAliases.map((alias) => ({ create_alias: alias }))
      await this.#connection
        .request((api, init) => api.updateAliases({ actions }, init))
        .catch(unlessItExists)
      this.#lostAliases = []
    }
    await this.manifest()
  }

  async setManifest(manifest: Manifest): Promise<void> {
    const metadata = { flowhost: { format, ...manifest } satisfies Label }
    await this.#connection.request((api, init) =>
      api.updateCollection({ ...this.#target, metadata }, init),
    )
  }

  async drop(): Promise<void> {
    if (!(await this.#label())) return
    // Asked to delete an alias, Qdrant reports success and deletes nothing.
    const { aliases } = await this.#connection.request((api, init) =>
      api.getCollectionsAliases({}, init),
    )
    const name =
      aliases.find(({ alias_name }) => alias_name === this.#name)?.collection_name ?? this.#name
    await this.#connection.request((api, init) =>
      api.deleteCollection({ collection_name: name }, init),
    )
    this.#lostAliases = aliases.filter(({ collection_name }) => collection_name === name)
  }

  async ensureIndex(field: string, type: Schemas['PayloadSchemaType']): Promise<void> {
    if (this.#indexed.has(field)) return
    const index = { ...this.#target, field_name: field, field_schema: type, wait: true }
    await this.#write((api, init) => api.createFieldIndex(index, init))
    this.#indexed.add(field)
  }

  upsert(points: Schemas['PointStruct'][]): Promise<void> {
    return this.#write((api, init) =>
      api.upsertPoints({ ...this.#target, points, wait: true }, init),
    )
  }

  delete(filter: Schemas['Filter']): Promise<void> {
    return this.#write((api, init) =>
      api.deletePoints({ ...this.#target, filter, wait: true }, init),
    )
  }

  async query<Payload>(
    body: Schemas['QueryRequest'],
  ): Promise<{ payload: Payload; score: number }[]> {
    const { points } = await this.#connection.request((api, init) =>
      api.queryPoints({ ...this.#target, ...body }, init),
    )
    return points.map((point) => ({ payload: payloadOf<Payload>(point), score: point.score }))
  }

  /** The given payload fields of every point that passes `filter`. */
  async scroll<Payload>(
    filter: Schemas['Filter'],
    fields: string[],
    { embeddings }: ReadChunksOptions = {},
  ): Promise<(Payload & { embedding?: Float32Array })[]> {
    const payloads = []
    const vectors = embeddings && this.#hasEmbeddings ? { with_vector: [denseName] } : {}
    let offset: Schemas['ScrollRequest']['offset']
    do {
      const body = {
        ...this.#target,
        filter,
        offset,
        limit: this.#pageSize,
        with_payload: fields,
        ...vectors,
      }
      const page = await this.#connection.request((api, init) => api.scrollPoints(body, init))
      for (const point of page.points)
        payloads.push({ ...payloadOf<Payload>(point), ...embeddingOf(point) })
      offset = page.next_page_offset
    } while (offset)
    return payloads
  }

  /** Resolves once the change is visible to searches. */
  async #write(call: Call<Schemas['UpdateResult']>): Promise<void> {
    const { status } = await this.#connection.request(call)
    if (status === 'completed') return
    throw new FlowhostError(
      'qdrant_unavailable',
      `Qdrant at ${this.#connection.url} did not complete a write (${status}). Try again.`,
    )
  }

  async #label(): Promise<Label | undefined> {
    const info = await this.#connection
      .request((api, init) => api.getCollection(this.#target, init))
      .catch((error: unknown) => {
        if (!isFlowhostError(error, 'qdrant_not_found')) throw error
      })
    if (!info) return undefined
    const label = info.config.metadata?.flowhost as Label | undefined
    if (!label) {
      throw new FlowhostError(
        'qdrant_foreign_collection',
        `The collection "${this.#name}" was not made by Flowhost, or Qdrant is older than 1.16. Choose another name in QDRANT_COLLECTION.`,
      )
    }
    if (label.format > format) {
      throw new FlowhostError(
        'index_too_new',
        `The collection "${this.#name}" was written by a newer Flowhost. Upgrade, or choose another name in QDRANT_COLLECTION.`,
      )
    }
    this.#hasEmbeddings = Boolean(label.embedding)
    this.#indexed = new Set(Object.keys(info.payload_schema))
    this.#pageSize = Math.min(
      1000,
      Number(info.config.strict_mode_config?.max_query_limit ?? Infinity),
    )
    return label
  }
}

/** Another instance was first. */
function unlessItExists(error: unknown): void {
  if (!isFlowhostError(error) || !error.message.includes('already exists')) throw error
}

function embeddingOf({ vector }: { vector?: unknown }): { embedding?: Float32Array } {
  const dense = isRecord(vector) ? vector[denseName] : undefined
  return Array.isArray(dense) ? { embedding: Float32Array.from(dense) } : {}
}

/** From Node 22 on, the client reads large integers as bigints, which JSON cannot hold. */
function payloadOf<Payload>({ payload }: { payload?: unknown }): Payload {
  const plain = (_key: string, value: unknown): unknown =>
    typeof value === 'bigint' ? Number(value) : value
  return JSON.parse(JSON.stringify(payload, plain))
}
