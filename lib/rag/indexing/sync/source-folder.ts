import { existsSync } from 'node:fs'
import { isAbsolute, sep } from 'node:path'
import { below } from '../../../core/below.ts'
import { FlowhostError, messageOf } from '../../../core/error.ts'
import type { Skipped } from '../../../documents/index.ts'
import { type ListedFile, listFiles } from '../../../documents/list-files.ts'
import { absolute, withoutPrivateFiles } from '../paths.ts'

const sourcePrefix = 'file:'

export function fileSource(name: string): string {
  return sourcePrefix + name
}

/** Undefined for a source that is not a file. */
export function fileName(source: string): string | undefined {
  return source.startsWith(sourcePrefix) ? source.slice(sourcePrefix.length) : undefined
}

export interface Listing {
  /** By name: the `file_path` of their nodes, such as `data/a/notes.md`. */
  files: Map<string, ListedFile>
  /** Files and folders that could not be looked at. They are not taken for deleted. */
  unreadable: Skipped[]
}

/** A folder whose files are indexed. Its sync leaves the rest of the index alone. */
export class SourceFolder {
  readonly path: string
  readonly #project: string
  /** Relative to the project if the folder is inside it, so that a clone gives the same names. */
  readonly #prefix: string

  constructor(project: string, folder: string) {
    this.path = absolute(project, folder)
    this.#project = project
    const name = below(project, this.path) ?? this.path.replaceAll(sep, '/')
    this.#prefix = name && `${name}/`
  }

  get exists(): boolean {
    return existsSync(this.path)
  }

  holds(name: string): boolean {
    return this.#prefix ? name.startsWith(this.#prefix) : !isAbsolute(name)
  }

  /** The name of the file behind `source`, if it is one of this folder's. */
  nameOf(source: string): string | undefined {
    const name = fileName(source)
    return name !== undefined && this.holds(name) ? name : undefined
  }

  async list(): Promise<Listing> {
    const unreadable: Skipped[] = []
    const onSkip = (skipped: Skipped): void => {
      unreadable.push({ ...skipped, file: this.#prefix + skipped.file })
    }
    const listed = await listFiles(this.path, { onSkip }).catch((cause: unknown) => {
      const message = `The folder ${this.path} cannot be read, so the index was left as it is. ${messageOf(cause)}`
      throw new FlowhostError('folder_unreadable', message, { cause })
    })
    const documents = withoutPrivateFiles(listed, { folder: this.path, project: this.#project })
      .map((file) => [this.#prefix + file.relativePath, file] as const)
      // These are no documents even when their folder is asked for by name.
      .filter(([name]) => !/^(storage|node_modules|output\/uploads)\//.test(name))
    return { files: new Map(documents), unreadable }
  }
}
