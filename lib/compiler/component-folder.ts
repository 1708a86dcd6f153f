import { readdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { codeOf } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { projectRoot } from '../core/project-folders.ts'
import type { CompiledComponent, ComponentFile } from '../protocol/components.ts'
import { bundleComponent } from './bundle-component.ts'
import { describeProblems } from './problems.ts'
import { contentHash, SourceFiles } from './source-files.ts'

const componentName = /^(?!\.)(.+)(?<!\.test|\.spec|\.stories)\.[jt]sx$/

interface Build {
  sources: SourceFiles
  component: CompiledComponent
}

/** A folder of components, each compiled when it is first asked for and again once it changes. */
export class ComponentFolder {
  readonly #path: string | undefined
  readonly #types: readonly string[] | undefined
  readonly #readable: boolean
  readonly #builds = new Map<string, Build>()
  readonly #underWay = new Map<string, Promise<CompiledComponent>>()

  /** With `types`, other files in the folder are ignored. */
  constructor(
    path: string | undefined,
    options: { types?: readonly string[]; readable?: boolean } = {},
  ) {
    this.#path = path ? resolve(/* turbopackIgnore: true */ projectRoot(), path) : undefined
    this.#types = options.types
    this.#readable = options.readable ?? false
  }

  /** Compiles nothing. A folder that does not exist is empty. */
  async list(): Promise<ComponentFile[]> {
    const files = new Map<string, ComponentFile>()
    // In this order, `a.tsx` replaces `a.jsx`.
    for (const filename of (await this.#filenames()).sort()) {
      const type = componentName.exec(filename)?.[1]
      if (type && (this.#types?.includes(type) ?? true)) files.set(type, { type, filename })
    }
    return [...files.values()]
  }

  /** Code that does not compile gives a component with an `error`. */
  compile(file: ComponentFile): Promise<CompiledComponent> {
    let result = this.#underWay.get(file.filename)
    if (!result) {
      result = this.#refresh(file).finally(() => this.#underWay.delete(file.filename))
      this.#underWay.set(file.filename, result)
    }
    return result
  }

  async #refresh(file: ComponentFile): Promise<CompiledComponent> {
    const last = this.#builds.get(file.filename)
    if (last && !(await last.sources.changed())) return last.component

    const path = join(/* turbopackIgnore: true */ this.#path ?? '', file.filename)
    const sources = new SourceFiles()
    const bundle = await bundleComponent(path, { sources, readable: this.#readable })
    const outcome = 'problems' in bundle ? { error: describeProblems(bundle.problems) } : bundle
    const component = { ...file, hash: contentHash(JSON.stringify(outcome)), ...outcome }

    if ('error' in component && component.hash !== last?.component.hash) {
      logger().warn(`${file.filename} does not compile. ${component.error}`)
    }
    this.#builds.set(file.filename, { sources, component })
    return component
  }

  async #filenames(): Promise<string[]> {
    if (!this.#path) return []
    try {
      const entries = await readdir(this.#path, { withFileTypes: true })
      return entries.filter((entry) => !entry.isDirectory()).map((entry) => entry.name)
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return []
      throw error
    }
  }
}
