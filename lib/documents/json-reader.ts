import { basename } from 'node:path'
import type { Document } from './document.ts'
import type { JsonOptions } from './formats/json.ts'
import { readDocuments } from './read-file.ts'
import { builtInVersion } from './reader-version.ts'

/** Reads a JSON or JSON Lines file as one document for each record. */
export class JSONReader {
  readonly #options: JsonOptions

  constructor({ textFields, metadataFields, idField }: JsonOptions = {}) {
    this.#options = { textFields, metadataFields, idField }
  }

  /** Other fields give other text, and so does a change to the built-in reader. */
  get version(): string {
    return JSON.stringify([builtInVersion, this.#options])
  }

  loadData(path: string): Promise<Document[]> {
    const metadata = { file_name: basename(path), file_path: path }
    return readDocuments(path, { metadata, json: this.#options, reader: null })
  }
}
