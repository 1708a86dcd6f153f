import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { PageOptions } from './dispatch.ts'

export const imageNames = ['logo', 'favicon'] as const

type ImageName = (typeof imageNames)[number]
type Options = Pick<PageOptions, 'root' | 'uiConfig'>

const isUrl = (given: string): boolean => /^(https?|data):/i.test(given) && URL.canParse(given)

/** The file that an option names, if it names one. */
export function imageFile({ root = '.', uiConfig }: Options, name: ImageName): string | undefined {
  const given = uiConfig[name]
  if (!given || isUrl(given)) return undefined
  const file = resolve(/* turbopackIgnore: true */ root, given)
  return existsSync(/* turbopackIgnore: true */ file) &&
    statSync(/* turbopackIgnore: true */ file).isFile()
    ? file
    : undefined
}

/** Where a browser finds the image. Undefined if there is none, or its file is missing. */
export function imageAddress(options: Options, name: ImageName, basePath = ''): string | undefined {
  const given = options.uiConfig[name]
  if (!given || isUrl(given)) return given
  if (imageFile(options, name)) return `${basePath}/brand/${name}`
  return /^\/[^/]/.test(given) ? basePath + given : undefined
}

/** What the page's security policy must allow of other sites: these images, and no others. */
export function imageSources({ uiConfig }: Options): string[] {
  return imageNames.flatMap((name) => {
    const given = uiConfig[name] ?? ''
    if (!isUrl(given) || !/^http/i.test(given)) return []
    const { origin, pathname } = new URL(given)
    return origin + pathname.replace(/[;,]/g, encodeURIComponent)
  })
}
