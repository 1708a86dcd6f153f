import { isAbsolute, relative, sep } from 'node:path'

/** The way from `folder` to `path`, written with `/`. */
export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/')
}

/** Whether `path` is `folder` or lies under it. */
export function isWithin(folder: string, path: string): boolean {
  const way = pathFrom(folder, path)
  return way !== '..' && !way.startsWith('../') && !isAbsolute(way)
}
