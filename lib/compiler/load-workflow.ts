import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises'
import { SourceMap } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { projectRoot } from '../core/project-folders.ts'
import { settlesWithin } from '../core/settles-within.ts'
import type { CodeProblem } from '../protocol/components.ts'
import type { WorkflowBundle } from './bundle-workflow.ts'

/** Values for the server's options of the same names. */
export interface WorkflowExports {
  workflow?: unknown
  workflows?: unknown
}

export type LoadOutcome = { exports: WorkflowExports } | { problems: CodeProblem[] }

type Position = Pick<CodeProblem, 'file' | 'line' | 'column'>

const bundleName = 'reloaded-workflow.mjs'

/** Runs the top level of a bundled workflow file, and finds its factories. */
export async function loadWorkflow(
  bundle: WorkflowBundle,
  timeoutMs: number,
): Promise<LoadOutcome> {
  const folder = await realpath(
    await mkdtemp(join(/* turbopackIgnore: true */ tmpdir(), 'flowhost-workflow-')),
  )
  try {
    const file = join(/* turbopackIgnore: true */ folder, bundleName)
    await writeFile(file, withSourceMap(bundle))
    return findFactories(await importWithin(file, timeoutMs))
  } catch (error) {
    return { problems: [{ message: String(error), ...positionOf(error, bundle) }] }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** With it, stack traces name the user's files. */
function withSourceMap({ code, sourceMap }: WorkflowBundle): string {
  const map = { ...JSON.parse(sourceMap), sourceRoot: `${pathToFileURL(projectRoot()).href}/` }
  const encoded = Buffer.from(JSON.stringify(map)).toString('base64')
  // In two pieces, or tools would take this line for the map of this very file.
  return [`${code}//#`, `sourceMappingURL=data:application/json;base64,${encoded}`].join(' ')
}

async function importWithin(file: string, timeoutMs: number): Promise<Record<string, unknown>> {
  const url = pathToFileURL(file).href
  const loading = import(
    /* turbopackIgnore: true */ /* webpackIgnore: true */ /* @vite-ignore */ url
  )
  if (await settlesWithin(timeoutMs, loading)) return loading
  throw new Error(
    `The file did not finish loading in ${timeoutMs / 1000} s. Move slow work into the factory.`,
  )
}

function findFactories(module: Record<string, unknown>): LoadOutcome {
  const workflow = [module.workflowFactory, module.default, module.workflow].find(isFunction)
  const workflows = [module.workflows, module.readyWorkflows, module.default].find(isFactoryTable)
  if (workflow || workflows) return { exports: { workflow, workflows } }
  const message =
    'The file exports no workflow. Export a function as "workflowFactory" or as the default, or an object of such functions as "workflows".'
  return { problems: [{ message }] }
}

function isFunction(value: unknown): boolean {
  return typeof value === 'function'
}

function isFactoryTable(value: unknown): boolean {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false
  const entries = Object.values(value)
  return (
    entries.length > 0 && entries.every((entry) => isFunction(entry) || isFunction(entry?.factory))
  )
}

/** The innermost place in the user's files. A stack is already mapped in some processes only. */
function positionOf(error: unknown, bundle: WorkflowBundle): Position {
  const map = new SourceMap(JSON.parse(bundle.sourceMap))
  for (const { place, line, column } of framesOf(error)) {
    if (place.endsWith(bundleName)) {
      const entry = map.findEntry(line - 1, column - 1)
      if (!('originalSource' in entry)) continue
      const file = decodeURI(entry.originalSource)
      return { file, line: entry.originalLine + 1, column: entry.originalColumn + 1 }
    }
    const file = map.payload.sources
      .map((source) => decodeURI(source))
      .find((source) => place.endsWith(resolve(/* turbopackIgnore: true */ projectRoot(), source)))
    if (file) return { file, line, column }
  }
  return {}
}

function framesOf(error: unknown): { place: string; line: number; column: number }[] {
  const stack = error instanceof Error ? (error.stack ?? '') : ''
  const frames = [...stack.matchAll(/^ +at (.+):(\d+):(\d+)\)?$/gm)].map(
    ([, place = '', line, column]) => ({ place, line: Number(line), column: Number(column) }),
  )
  // An import that a package lacks has no frame. Node quotes its line, and points with carets.
  const [, place, line, indent = ''] = /^(.+):(\d+)\n.*\n(\s*)\^/.exec(stack) ?? []
  return place ? [{ place, line: Number(line), column: indent.length + 1 }, ...frames] : frames
}
