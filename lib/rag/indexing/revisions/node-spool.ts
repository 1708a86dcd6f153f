import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { logger } from '../../../core/log.ts'
import type { TextNodeInit } from '../../../documents/index.ts'

/** Most files fit, and never touch the disk. */
const mostCharactersInMemory = 1_000_000

/**
 * Holds a file's nodes between reading and indexing, which for a large file is minutes. All but the
 * first wait in a temporary file, so memory does not grow with what is uploaded. Always `close` it.
 */
export class NodeSpool {
  /** By position, as JSON. */
  readonly #inMemory = new Map<number, string>()
  /** For each node, the size of the file once that node was added. */
  readonly #ends: number[] = []
  #roomInMemory = mostCharactersInMemory
  #file: number | undefined
  #isClosed = false

  get length(): number {
    return this.#ends.length
  }

  add(node: TextNodeInit): void {
    if (this.#isClosed) return
    const json = JSON.stringify(node)
    const start = this.#ends.at(-1) ?? 0
    const written = (this.#roomInMemory -= json.length) < 0 ? this.#write(json, start) : 0
    if (written === 0) this.#inMemory.set(this.length, json)
    this.#ends.push(start + written)
  }

  at(position: number): TextNodeInit | undefined {
    const end = this.#ends[position]
    if (end === undefined) return undefined
    return JSON.parse(this.#inMemory.get(position) ?? this.#read(this.#ends[position - 1], end))
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file)
    this.#file = undefined
    this.#isClosed = true
  }

  /** Gives the number of bytes, or 0 if the disk is full or read-only. Memory then has to do. */
  #write(json: string, start: number): number {
    try {
      const bytes = Buffer.from(json)
      this.#file ??= openUnnamedFile()
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.#file, bytes, done, bytes.length - done, start + done)
      }
      return bytes.length
    } catch (err) {
      logger().warn({ err }, 'The temporary folder cannot be written, so a file is held in memory')
      this.#roomInMemory = Infinity
      return 0
    }
  }

  #read(start = 0, end: number): string {
    if (this.#file === undefined) throw new Error('The spool is closed.')
    const bytes = Buffer.allocUnsafe(end - start)
    return bytes.toString('utf8', 0, readSync(this.#file, bytes, { position: start }))
  }
}

/** It loses its name at once, so nobody else can open it, and a crash leaves nothing behind. */
function openUnnamedFile(): number {
  const path = join(/* turbopackIgnore: true */ tmpdir(), `flowhost-nodes-${randomUUID()}`)
  const file = openSync(path, 'wx+', 0o600)
  rmSync(path)
  return file
}
