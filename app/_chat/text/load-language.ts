import { catalogueOf } from './catalogues.ts'
import { setLanguage } from './text.ts'
import type { Catalogue } from './translator.ts'

let loaded: Promise<void> | undefined

/** Takes up the language that the server has named in `<html>`. */
export function loadLanguage(): Promise<void> {
  return (loaded ??= load())
}

async function load(): Promise<void> {
  const { lang, dataset } = document.documentElement
  const strings: Catalogue = JSON.parse(dataset.strings ?? '{}')
  // A page in English is of more use than none.
  setLanguage(lang, await catalogueOf(lang, strings).catch(() => strings))
}
