// With no argument, reports what the page's catalogues get wrong, and the words that bypass them.
// With a language, prints the texts that its catalogue lacks, in English, as JSON to translate.

import { fileURLToPath } from 'node:url'
import { catalogueOf, catalogues } from '../app/_chat/text/catalogues.ts'
import { faultsOf, pluralFormsOf } from './texts/check-catalogue.ts'
import { findTexts } from './texts/find-texts.ts'

const { texts, bypasses } = findTexts(fileURLToPath(new URL('..', import.meta.url)))

async function printMissing(language: string): Promise<void> {
  const catalogue = await catalogueOf(language)
  const missing = texts
    .filter(({ key }) => !Object.hasOwn(catalogue, key))
    .map(({ key, one }) => {
      const forms = pluralFormsOf(language).map((form) => [form, form === 'one' ? one : key])
      return [key, one === undefined ? key : Object.fromEntries(forms)]
    })
  console.log(JSON.stringify(Object.fromEntries(missing), null, 2))
}

async function printFaults(): Promise<void> {
  const faults = [...bypasses]
  for (const language of Object.keys(catalogues)) {
    const found = faultsOf(language, await catalogueOf(language), texts)
    faults.push(...found.map((fault) => `${language}: ${fault}`))
  }
  for (const fault of faults) console.log(fault)
  console.log(`${new Set(texts.map(({ key }) => key)).size} texts, ${faults.length} faults`)
  process.exitCode = faults.length > 0 ? 1 : 0
}

const [language] = process.argv.slice(2)
await (language ? printMissing(language) : printFaults())
