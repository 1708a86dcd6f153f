import { setLanguage } from './text.ts'
import type { Catalogue } from './translator.ts'

let loaded: Promise<void> | undefined

/** Takes up the language that the server has named in `<html>`. */
export function loadLanguage(): Promise<void> {
  const { lang, dataset } = document.documentElement
  return (loaded ??= download(dataset.catalogue)
    // A page in English is of more use than none.
    .catch(() => ({}))
    .then((catalogue) => setLanguage(lang, catalogue)))
}

async function download(address: string | undefined): Promise<Catalogue> {
  const response = address === undefined ? undefined : await fetch(address)
  return response?.ok ? response.json() : {}
}
