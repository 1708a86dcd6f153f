import { posix } from 'node:path'
import { below } from '../../core/below.ts'
import { projectPath, projectRoot } from '../../core/project-folders.ts'
import { currentScope } from '../../core/scope.ts'
import type { TextNodeInit } from '../../documents/index.ts'
import { type Condition, foldPath, placesKey } from '../stores/condition.ts'
import { absolute, realPathOf } from './paths.ts'

/**
 * What one user may read. A document follows the rule with the longest prefix of its path below
 * `data/`, whatever the case. With no such rule, it is open.
 */
export type DocumentAccess = readonly { prefix: string; allowed: boolean }[]

declare module '../../core/scope.ts' {
  interface Scope {
    /** Absent when everything may be read. */
    mayRead?: DocumentAccess
    /** Hears the path of each file that a search or a tool draws on. */
    onRead?: (path: string) => void
  }
}

/** The rules of the current scope. Links are followed anew by each gate, so do not keep one. */
export function currentGate(): Gate {
  return new Gate(currentScope().mayRead)
}

/** Tells the run what it has read, which decides whom its chat can be shown to. */
export function noteRead(node: TextNodeInit): void {
  for (const path of pathsOf(node)) currentScope().onRead?.(path)
}

/** Readers put a file's path in both places, and a transformation may have dropped one. */
function pathsOf({ metadata, sourceId }: TextNodeInit): string[] {
  return [metadata?.file_path, sourceId?.replace(/#\d+$/, '')].filter(
    (path) => typeof path === 'string',
  )
}

export class Gate {
  readonly #data = projectPath('data')
  /** Undefined if nothing is denied. */
  readonly #rules: { written: DocumentAccess; real: DocumentAccess; realData: string } | undefined
  readonly #verdicts = new Map<string, boolean>()

  constructor(access: DocumentAccess = []) {
    if (access.every(({ allowed }) => allowed)) return
    const realData = realPathOf(this.#data)
    const tidied = access.map(({ prefix, allowed }) => ({ prefix: tidy(prefix), allowed }))
    // A rule may name a link, whose files are listed under the name of its target.
    const followed = tidied.map(({ prefix, allowed }) => {
      const target = below(realData, realPathOf(absolute(realData, prefix)))
      return { prefix: target ? target + (prefix.endsWith('/') ? '/' : '') : prefix, allowed }
    })
    this.#rules = { written: inOrder(tidied), real: inOrder(followed), realData }
  }

  /** Takes any file: one that is not in `data/` is open. Of a link, both ends must be allowed. */
  admits(path: string): boolean {
    if (!this.#rules) return true
    const { written, real, realData } = this.#rules
    let verdict = this.#verdicts.get(path)
    if (verdict === undefined) {
      // A reader that was given a relative path took it from the working directory.
      const files = [absolute(projectRoot(), path), absolute(path)]
      verdict = [...new Set(files)].every((file) => {
        const paths = [
          below(foldPath(this.#data), foldPath(file)),
          below(realData, realPathOf(file)),
        ]
        return paths.every(
          (each) => each === undefined || (allows(written, each) && allows(real, each)),
        )
      })
      this.#verdicts.set(path, verdict)
    }
    return verdict
  }

  admitsNode(node: TextNodeInit): boolean {
    return pathsOf(node).every((path) => this.admits(path))
  }

  /**
   * What a store can tell by whole folder and file names. It never hides an open document. It can
   * let a closed one pass, such as one behind a link, so hits still have to go through the gate.
   */
  get condition(): Condition | undefined {
    if (!this.#rules) return undefined
    const rules = this.#rules.written
    const within = (place: string): Condition => ({
      type: 'oneOf',
      key: placesKey,
      values: ['data', this.#data].map((data) => `${foldPath(data)}/${place}`.replace(/\/$/, '')),
    })
    const closed = rules
      .filter(({ allowed }) => !allowed)
      .map(({ prefix }): Condition => {
        const exceptions = rules
          .filter(
            (rule) => rule.allowed && rule.prefix.startsWith(prefix) && rule.prefix !== prefix,
          )
          .map((rule) => not(within(rule.prefix.replace(/[^/]*$/, ''))))
        return { type: 'all', conditions: [within(prefix), ...exceptions] }
      })
    return not({ type: 'any', conditions: closed })
  }
}

function not(condition: Condition): Condition {
  return { type: 'not', condition }
}

/** `./hr//` and `/hr/` are `hr/`. */
function tidy(prefix: string): string {
  return posix.normalize(`/${prefix.replaceAll('\\', '/')}`).slice(1)
}

/** The longest first. Of two that are the same, the one that denies. */
function inOrder(rules: DocumentAccess): DocumentAccess {
  return rules
    .map(({ prefix, allowed }) => ({ prefix: foldPath(prefix), allowed }))
    .sort((a, b) => b.prefix.length - a.prefix.length || Number(a.allowed) - Number(b.allowed))
}

function allows(rules: DocumentAccess, path: string): boolean {
  const folded = foldPath(path)
  // With the slash, the rule for `hr/` also covers the folder itself.
  return rules.find(({ prefix }) => `${folded}/`.startsWith(prefix))?.allowed ?? true
}
