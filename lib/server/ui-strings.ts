import { readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { closest, distance } from 'fastest-levenshtein'
import { logger } from '../core/log.ts'
import { packageRoot } from '../core/package-root.ts'
import { projectRoot } from '../core/project-folders.ts'
import type { UIConfig } from './ui-config.ts'

/** Every catalogue has each text of the page as a key, so any one of them lists the texts. */
const anyCatalogue = 'app/_chat/text/catalogues/de.json'

const placeholdersOf = (text: string): string[] => text.match(/\{\w+\}/g) ?? []

/** Logs each of `uiConfig.strings` that would never show, or would show a `{name}` as it stands. */
export function warnOfIdleStrings({ strings, componentsDir, layoutDir }: UIConfig): void {
  const texts = strings && pageTexts()
  if (!texts) return
  const ownCode = [componentsDir, layoutDir].flatMap(codeIn).join('\n').replaceAll('\\', '')

  for (const [key, translation] of Object.entries(strings)) {
    if (texts.includes(key)) warnOfUnfilled(key, translation)
    else if (!ownCode.includes(key)) warnOfUnknown(key, texts)
  }
}

function warnOfUnknown(key: string, texts: string[]): void {
  const nearest = closest(key, texts)
  const advice =
    distance(key.toLowerCase(), nearest.toLowerCase()) <= key.length / 2
      ? `Did you mean "${nearest}"?`
      : 'Name a text by its exact English wording.'
  logger().warn(
    `uiConfig.strings has "${key}", which is no text of the page or of your components. ${advice}`,
  )
}

function warnOfUnfilled(key: string, translation: string | Record<string, string>): void {
  const forms = typeof translation === 'string' ? [translation] : Object.values(translation)
  const filled = placeholdersOf(key)
  for (const name of new Set(forms.flatMap(placeholdersOf))) {
    if (filled.includes(name)) continue
    logger().warn(`uiConfig.strings uses ${name} for "${key}", which has no such value.`)
  }
}

/** Undefined where the page's sources have been left out of a deployment. */
function pageTexts(): string[] | undefined {
  try {
    const file = join(/* turbopackIgnore: true */ packageRoot, anyCatalogue)
    return Object.keys(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return undefined
  }
}

/** Components may translate texts of their own. */
function codeIn(folder: string | undefined): string[] {
  if (!folder) return []
  const path = resolve(/* turbopackIgnore: true */ projectRoot(), folder)
  try {
    return readdirSync(path, { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.[jt]sx?$/.test(name))
      .map((name) => readFileSync(join(/* turbopackIgnore: true */ path, name), 'utf8'))
  } catch {
    return []
  }
}
