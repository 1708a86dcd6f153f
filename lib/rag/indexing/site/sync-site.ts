import { createHash } from 'node:crypto'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { extname, join } from 'node:path'
import { FlowhostError } from '../../../core/error.ts'
import type { TextNodeInit } from '../../../documents/index.ts'
import { holdsContent, lacksReader, outlivesFailure, revisionOf } from '../sync/file-revision.ts'
import { checkManifest } from '../revisions/manifest.ts'
import { type Reading, readForIndex } from '../revisions/read-for-index.ts'
import { asStored, RevisionWriter, type WrittenIndex } from '../revisions/revision-writer.ts'
import { removeRevisions, type StoredRevision, storedRevisions } from '../revisions/revisions.ts'
import { shortId } from '../short-id.ts'
import { refusalOf, type SyncListeners, type SyncReport, Tally } from '../sync/sync-report.ts'
import { Crawl, type Visit } from './crawl.ts'
import type { Page } from './page.ts'
import { robotsOf } from './robots.ts'

export interface SiteOptions extends SyncListeners {
  /** The most addresses to visit. Default: 500. */
  maxPages?: number
  /** Lets the built-in readers take over pages whose registered reader is gone. */
  forgetReaders?: boolean
}

const sourcePrefix = 'page:'

/** Makes the index match the pages that can be reached from `address` within its origin. */
export async function syncSite(
  index: WrittenIndex,
  address: string,
  options: SiteOptions = {},
): Promise<SyncReport> {
  const url = URL.canParse(address) ? new URL(address) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message =
      'Give an address such as https://example.com/docs/, with no user name or password.'
    throw new FlowhostError('invalid_option', message)
  }
  checkManifest(await index.store.manifest(), index.embedModel)
  const start = new URL(url.origin + url.pathname + url.search)
  return new SiteSync(index, start, options).run()
}

class SiteSync {
  readonly #tally: Tally
  readonly #writer: RevisionWriter
  /** This origin's pages in the store, by address. Each leaves as it is visited. */
  readonly #unvisited = new Map<string, StoredRevision[]>()
  readonly #hashes = new Set<string>()

  constructor(
    private readonly index: WrittenIndex,
    private readonly start: URL,
    private readonly options: SiteOptions,
  ) {
    this.#tally = new Tally(options)
    this.#writer = new RevisionWriter(index.store, index.embedModel)
  }

  async run(): Promise<SyncReport> {
    const { start, options } = this
    const { maxPages = 500 } = options
    const crawl = new Crawl(start, await robotsOf(start.origin), maxPages)
    for (const [source, revisions] of await storedRevisions(this.index.store)) {
      if (source.startsWith(`${sourcePrefix}${start.origin}/`))
        this.#unvisited.set(source.slice(sourcePrefix.length), revisions)
    }

    let [done, isWhole, hasStarted] = [0, true, false]
    for await (const [address, visit] of crawl.visits()) {
      hasStarted ||= checkStart(address, visit)
      if ('failure' in visit && visit.failure.code !== 'too-large') isWhole = false
      await this.#take(address, visit)
      options.onProgress?.({ done: ++done, total: Math.min(crawl.found.size, maxPages) })
    }
    if (!hasStarted) throw unreachable(start.href, 'Its redirects lead to no page.')
    await this.#writer.flush()
    if (crawl.isCutShort) {
      const message = `The crawl stopped at ${maxPages} pages. Raise --max-pages to index the rest.`
      this.#tally.warn(start.href, [{ code: 'too-many-pages', message }])
    }
    await this.#removeUnvisited(crawl, isWhole && !crawl.isCutShort, maxPages)
    return this.#tally.report
  }

  async #take(address: string, visit: Visit): Promise<void> {
    const stored = this.#unvisited.get(address) ?? []
    this.#unvisited.delete(address)
    if ('failure' in visit) return this.#tally.skip({ file: address, ...visit.failure })
    if ('gone' in visit) {
      if (visit.gone.code !== 'moved' && !stored[0])
        this.#tally.skip({ file: address, ...visit.gone })
      return this.#remove(stored)
    }
    const hash = createHash('sha256').update(visit.page.bytes).digest('hex')
    // Such as /index.html after /.
    if (this.#hashes.has(hash)) return this.#remove(stored)
    this.#hashes.add(hash)
    await this.#write(address, visit.page, shortId(address, hash), stored)
  }

  async #write(
    address: string,
    page: Page,
    content: string,
    stored: StoredRevision[],
  ): Promise<void> {
    const { report } = this.#tally
    const id = revisionOf(content, page.name)
    if (stored.some((revision) => revision.isComplete && revision.id === id)) {
      report.unchanged++
      return removeRevisions(
        this.index.store,
        stored.filter((revision) => revision.id !== id),
      )
    }
    if (!this.options.forgetReaders && (await lacksReader(this.index.store, page.name, stored))) {
      if (holdsContent(stored, content)) report.unchanged++
      else
        this.#tally.skip({
          file: address,
          code: 'reader-missing',
          message: 'It was indexed by a registered reader that this process lacks.',
        })
      return
    }
    const { nodes, warnings, failure } = await read(address, page)
    if (failure) {
      this.#tally.skip({ file: address, ...failure })
      if (!outlivesFailure(stored, content, failure.code))
        await removeRevisions(this.index.store, stored)
      return
    }
    await this.#writer.write({
      source: sourcePrefix + address,
      id,
      nodes,
      stored,
      onWritten: () => {
        report.indexed++
        this.#tally.warn(address, warnings)
      },
      onFailed: (error) => this.#tally.skip({ file: address, ...refusalOf(error) }),
    })
  }

  /**
   * After a whole crawl, a page under the start that nothing links to is gone. Any other may have
   * been missed, or have come from another start, so the site is asked about it.
   */
  async #removeUnvisited(crawl: Crawl, isWhole: boolean, mostRequests: number): Promise<void> {
    const folder = new URL('.', this.start).href
    for (const [address, stored] of this.#unvisited) {
      const isUnlinked = isWhole && address.startsWith(folder)
      if (isUnlinked || (mostRequests-- > 0 && 'gone' in (await crawl.visit(address))))
        await this.#remove(stored)
    }
  }

  async #remove(stored: StoredRevision[]): Promise<void> {
    if (stored.length > 0) this.#tally.report.removed++
    await removeRevisions(this.index.store, stored)
  }
}

/** False while the start redirects. A start that fails must not pass for an emptied site. */
function checkStart(address: string, visit: Visit): boolean {
  if ('page' in visit) return true
  const { code, message } = 'gone' in visit ? visit.gone : visit.failure
  if (code === 'moved' || code === 'noindex') return code === 'noindex'
  throw unreachable(
    address,
    code === 'other-site' ? `${message} Ingest that address instead.` : message,
  )
}

function unreachable(address: string, why: string): FlowhostError {
  return new FlowhostError(
    'site_unreachable',
    `${address} cannot be indexed, so the index was left as it is. ${why}`,
  )
}

async function read(
  url: string,
  { name, bytes }: Page,
): Promise<Reading & { nodes: TextNodeInit[] }> {
  const folder = await mkdtemp(join(tmpdir(), 'flowhost-page-'))
  try {
    const path = join(
      folder,
      `page${extname(name)
        .replace(/[^.\w]/g, '')
        .slice(0, 20)}`,
    )
    await writeFile(path, bytes)
    const nodes: TextNodeInit[] = []
    const reading = await readForIndex(path, {
      metadata: { file_name: name, url },
      onNode: (node) => nodes.push(asStored(node)),
    })
    // The reader names documents after their path.
    for (const node of nodes) node.sourceId = node.sourceId?.replace(path, () => url)
    return { ...reading, nodes }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
