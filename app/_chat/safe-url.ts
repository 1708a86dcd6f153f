import { withBasePath } from './api.ts'

/** Stands for this server while a URL is resolved, so that `//host` and `/\host` show as remote. */
const ownOrigin = 'http://own.invalid'
const filesPath = '/api/files/'

function resolve(url: string): URL | undefined {
  try {
    return new URL(url, ownOrigin)
  } catch {
    return undefined
  }
}

/** Where a link written by a model or a workflow may lead, or nothing if it is not safe. */
export function linkTarget(url: string): string | undefined {
  if (url.startsWith('#')) return url
  const target = resolve(url)
  if (!target || url.trim() === '') return undefined
  if (target.origin === ownOrigin && target.protocol === 'http:') {
    return withBasePath(target.pathname + target.search + target.hash)
  }
  return ['http:', 'https:', 'mailto:', 'tel:'].includes(target.protocol) ? target.href : undefined
}

/** Whether it is the path of a file on this server. The viewer of sources fetches nothing else. */
export function isOwnFile(url: string): boolean {
  const target = resolve(url)
  return (
    url.startsWith('/') && target?.origin === ownOrigin && target.pathname.startsWith(filesPath)
  )
}

/** The address of an image that can be shown unasked: one of our files, or inline data. */
export function imageSource(url: string): string | undefined {
  if (/^data:image\//i.test(url)) return url
  const target = resolve(url)
  const isOurs = target?.origin === ownOrigin || target?.origin === globalThis.location?.origin
  if (!target || !isOurs || !target.pathname.startsWith(filesPath)) return undefined
  return withBasePath(target.pathname + target.search)
}
