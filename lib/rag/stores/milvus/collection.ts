import { setTimeout as sleep } from 'node:timers/promises'
import { FlowhostError, isFlowhostError } from '../../../core/error.ts'
import { currentScope } from '../../../core/scope.ts'
import type { Manifest, SparseVector } from '../vector-store.ts'
import type { Method, Replies } from './client.ts'
import type { Connection } from './connection.ts'
import { fieldsFor, indexesFor, type Row, toSparse } from './rows.ts'

/** The version of the rows' layout. */
const format = 1

/** Kept in a property of the collection. */
type Label = Manifest & { format: number }
const labelKey = 'flowhost.manifest'

const pageSize = 1000

/** By default, a read may miss the latest writes. Queries inherit this from the collection. */
const upToDate = { consistency_level: 'Strong' }

function propertiesOf(manifest: Manifest): Record<string, string> {
  return { [labelKey]: JSON.stringify({ format, ...manifest } satisfies Label) }
}

/** One collection of ours. Somebody else's is never written to or dropped. */
export class Collection {
  readonly #connection: Connection
  readonly #name: string
  #isIndexed = false
  /** As of the latest look at the manifest. */
  hasEmbeddings = false

  constructor(connection: Connection, name: string) {
    this.#connection = connection
    this.#name = name
  }

  request<Name extends Method>(method: Name, request: object = {}): Promise<Replies[Name]> {
    return this.#connection.request(method, { ...request, collection_name: this.#name })
  }

  async manifest(): Promise<Manifest | undefined> {
    const label = await this.#label()
    if (!label) return undefined
    this.hasEmbeddings = Boolean(label.embedding)
    // Also completes a creation that was interrupted, or that another instance has just begun.
    if (!this.#isIndexed || !(await this.#isLoaded())) await this.#prepare(label)
    return { analysis: label.analysis, embedding: label.embedding, id: label.id }
  }

  async create(manifest: Manifest): Promise<void> {
    try {
      await this.request('createCollection', {
        fields: fieldsFor(manifest),
        properties: propertiesOf(manifest),
        ...upToDate,
      })
    } catch (error) {
      if (!isFlowhostError(error, 'milvus_refused') || !(await this.#label())) throw error
    }
    this.#isIndexed = false
    await this.manifest()
  }

  async setManifest(manifest: Manifest): Promise<void> {
    await this.request('alterCollectionProperties', { properties: propertiesOf(manifest) })
  }

  async drop(): Promise<void> {
    if (await this.#label()) await this.request('dropCollection')
  }

  /** The given fields of every row that passes `filter`, in no order. */
  async select<Field extends keyof Row>(
    filter: string,
    fields: Field[],
    idPrefix = '',
  ): Promise<Pick<Row, Field>[]> {
    const { data } = await this.request('query', {
      filter: idPrefix ? `(${filter}) and id like "${idPrefix}%"` : filter,
      output_fields: fields,
      limit: pageSize,
    })
    if (data.length < pageSize) return data as Pick<Row, Field>[]
    // Offsets end at 16,384 and rows have no promised order, so a full page is split by id.
    const parts: Pick<Row, Field>[][] = []
    for (const digit of '0123456789abcdef') {
      parts.push(await this.select(filter, fields, idPrefix + digit))
    }
    return parts.flat()
  }

  async count(filter: string): Promise<number> {
    const { data } = await this.request('query', { filter, output_fields: ['count(*)'] })
    return Number((data as Record<string, string>[])[0]?.['count(*)'] ?? 0)
  }

  /** Scores by row id, best first. */
  async nearest(
    vector: Float32Array | SparseVector,
    filter: string,
    limit: number,
  ): Promise<Map<string, number>> {
    const target =
      'indices' in vector
        ? { anns_field: 'keywords', metric_type: 'IP', data: [toSparse(vector)] }
        : { anns_field: 'embedding', metric_type: 'COSINE', data: [Array.from(vector)] }
    const request = { ...target, filter, limit, output_fields: ['id'], ...upToDate }
    const { results } = await this.request('search', request)
    return new Map(results.map(({ id, score }) => [id, score]))
  }

  async #prepare(manifest: Manifest): Promise<void> {
    for (const index of indexesFor(manifest)) {
      await this.request('createIndex', index).catch((error: unknown) => {
        if (!isFlowhostError(error) || !/already exist/i.test(error.message)) throw error
      })
    }
    await this.request('loadCollectionAsync')
    const { server, timeout } = this.#connection
    const deadline = Date.now() + timeout
    while (!(await this.#isLoaded())) {
      if (Date.now() > deadline) {
        const message = `${server} is still loading "${this.#name}" after ${timeout} ms. Try again, or raise timeout.`
        throw new FlowhostError('milvus_unavailable', message)
      }
      await sleep(200, undefined, { signal: currentScope().signal })
    }
    this.#isIndexed = true
  }

  async #isLoaded(): Promise<boolean> {
    return (await this.request('getLoadState')).state === 'LoadStateLoaded'
  }

  async #label(): Promise<Label | undefined> {
    const description = await this.request('describeCollection').catch((error: unknown) => {
      if (!isFlowhostError(error, 'milvus_not_found')) throw error
    })
    if (!description) return undefined
    const json = description.properties?.find(({ key }) => key === labelKey)?.value
    if (typeof json !== 'string') {
      throw new FlowhostError(
        'milvus_foreign_collection',
        `The collection "${this.#name}" was not made by Flowhost. Choose another collectionName.`,
      )
    }
    const label: Label = JSON.parse(json)
    if (label.format > format) {
      throw new FlowhostError(
        'index_too_new',
        `The collection "${this.#name}" was written by a newer Flowhost. Upgrade, or choose another collectionName.`,
      )
    }
    return label
  }
}
