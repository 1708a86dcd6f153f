import { AsyncLocalStorage } from 'node:async_hooks'
import { projectRoot } from '../../core/project-folders.ts'

/** What OCR takes from its surroundings. A worker gets it with each job. */
export interface OcrSettings {
  languages: string[]
  /** The folder from which the packages of other languages are found. */
  root: string
}

const ofJob = new AsyncLocalStorage<OcrSettings>()

/** The languages that scans are read in, by Tesseract's names. There are none when OCR is off. */
export function ocrLanguages(): string[] {
  return ocrSettings().languages
}

export function ocrSettings(): OcrSettings {
  return ofJob.getStore() ?? { languages: listed(process.env.OCR_LANGUAGES), root: projectRoot() }
}

export function withOcrSettings<T>(settings: OcrSettings, action: () => T): T {
  return ofJob.run(settings, action)
}

function listed(setting = ''): string[] {
  const names = [...new Set(setting.toLowerCase().match(/[^\s,+;]+/g) ?? ['eng'])]
  return names.includes('none') ? [] : names
}
