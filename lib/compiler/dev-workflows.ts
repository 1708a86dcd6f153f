import { existsSync } from 'node:fs'
import { readFile, realpath, stat, writeFile } from 'node:fs/promises'
import { relative, resolve, sep } from 'node:path'
import type { ZodType } from 'zod'
import { FlowhostError, messageOf } from '../core/error.ts'
import { logger } from '../core/log.ts'
import { projectRoot } from '../core/project-folders.ts'
import { describeIssues } from '../core/zod-issues.ts'
import type { CodeProblem, WorkflowFile } from '../protocol/components.ts'
import { bundleWorkflow, type WorkflowBundle } from './bundle-workflow.ts'
import { type LoadOutcome, loadWorkflow, type WorkflowExports } from './load-workflow.ts'
import { buildProblems, describeProblems } from './problems.ts'
import { SourceFiles } from './source-files.ts'

const usualFiles = ['src/app/workflow.ts', 'app/src/workflow.ts']

export interface DevWorkflowOptions {
  /** Exports that do not fit it are refused, like code that does not load. */
  schema?: ZodType
  loadTimeoutMs?: number
}

/**
 * The workflow file of dev mode. Nothing is watched: each call compares the files with what was
 * last loaded, so a message sent right after a save cannot get the old code.
 */
export class DevWorkflows {
  readonly #candidates: string[]
  readonly #schema: ZodType | undefined
  readonly #loadTimeoutMs: number
  readonly #startedAt = Date.now()
  #sources: SourceFiles | undefined
  #exports: WorkflowExports | undefined
  #problems: CodeProblem[] = []
  #queue: Promise<unknown> = Promise.resolve()

  constructor(file?: string, { schema, loadTimeoutMs = 30_000 }: DevWorkflowOptions = {}) {
    this.#candidates = (file ? [file] : usualFiles).map((path) =>
      resolve(/* turbopackIgnore: true */ projectRoot(), path),
    )
    this.#schema = schema
    this.#loadTimeoutMs = loadTimeoutMs
  }

  /** The newest exports that loaded, or nothing while the code is as the server started with. */
  current(): Promise<WorkflowExports | undefined> {
    return this.#inTurn(async () => {
      const path = await this.#find()
      if (path) await this.#refresh(path)
      return this.#exports
    })
  }

  read(): Promise<WorkflowFile> {
    return this.#inTurn(async () => {
      const path = await this.#require()
      await this.#refresh(path)
      return this.#describe(path)
    })
  }

  /**
   * Saves and runs `content`, or changes nothing and gives the problems. With `lastModified`, it
   * refuses to overwrite a later edit.
   */
  save(
    content: string,
    lastModified?: number,
  ): Promise<{ saved: WorkflowFile } | { problems: CodeProblem[] }> {
    return this.#inTurn(async () => {
      const path = await this.#require()
      const sources = new SourceFiles()
      await sources.add(path, content)
      const outcome = await this.#load(await compile(path, sources, content))
      if ('problems' in outcome) return outcome

      if (lastModified !== undefined && lastModified !== (await modifiedAt(path))) {
        throw new FlowhostError(
          'file_changed',
          `${shown(path)} has changed on disk since it was opened.`,
        )
      }
      await writeFile(path, content).catch((cause: unknown) => {
        throw new FlowhostError(
          'file_not_writable',
          `${shown(path)} could not be saved: ${messageOf(cause)}`,
          { cause },
        )
      })
      this.#sources = sources
      this.#exports = outcome.exports
      this.#problems = []
      return { saved: await this.#describe(path) }
    })
  }

  /** Waits for a save that is under way. */
  async close(): Promise<void> {
    await this.#queue
  }

  async #refresh(path: string): Promise<void> {
    if (this.#sources && !(await this.#sources.changed())) return
    const sources = new SourceFiles()
    const bundle = await compile(path, sources)
    const asStarted = !this.#sources && !(await changedSince(sources.paths, this.#startedAt))
    this.#sources = sources
    if (asStarted) return

    const outcome = await this.#load(bundle)
    if ('exports' in outcome) {
      this.#exports = outcome.exports
      this.#problems = []
      logger().info(`Reloaded ${shown(path)}`)
      return
    }
    const description = describeProblems(outcome.problems)
    if (description !== describeProblems(this.#problems)) {
      logger().error(
        `${shown(path)} did not load, so the old workflow keeps running. ${description}`,
      )
    }
    this.#problems = outcome.problems
  }

  async #load(bundle: WorkflowBundle | { problems: CodeProblem[] }): Promise<LoadOutcome> {
    if ('problems' in bundle) return bundle
    const outcome = await loadWorkflow(bundle, this.#loadTimeoutMs)
    const misfit = 'exports' in outcome && this.#schema?.safeParse(outcome.exports).error
    return misfit ? { problems: [{ message: describeIssues(misfit) }] } : outcome
  }

  async #describe(path: string): Promise<WorkflowFile> {
    const last_modified = await modifiedAt(path)
    const content = await readFile(path, 'utf8')
    return { content, file_path: shown(path), last_modified, problems: this.#problems }
  }

  async #find(): Promise<string | undefined> {
    const path = this.#candidates.find((candidate) => existsSync(candidate))
    return path && realpath(path)
  }

  async #require(): Promise<string> {
    const path = await this.#find()
    if (path) return path
    throw new FlowhostError(
      'workflow_file_not_found',
      `There is no workflow file at ${this.#candidates.map(shown).join(' or ')}. Create it, or set uiConfig.workflowFile.`,
    )
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task)
    this.#queue = result.catch(() => undefined)
    return result
  }
}

function compile(path: string, sources: SourceFiles, content?: string) {
  return bundleWorkflow(path, sources, content).catch((failure: unknown) => ({
    problems: buildProblems(failure),
  }))
}

async function changedSince(paths: string[], time: number): Promise<boolean> {
  const changes = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ ctimeMs }) => Math.floor(ctimeMs) > time,
        () => true,
      ),
    ),
  )
  return changes.includes(true)
}

async function modifiedAt(path: string): Promise<number> {
  return (await stat(path)).mtime.getTime()
}

function shown(path: string): string {
  return relative(projectRoot(), path).replaceAll(sep, '/')
}
