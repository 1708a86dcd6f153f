import { relative, sep } from 'node:path'
import { below } from '../../core/below.ts'

/** The way from `folder` to `path`, written with `/`. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/')
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  return below(folder, path) !== undefined
}
