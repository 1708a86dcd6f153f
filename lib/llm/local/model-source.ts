import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'

/** An absolute path if `name` means a folder; otherwise the Hugging Face name itself. */
export function resolveModelSource(name: string): string {
  const folder = resolve(/* turbopackIgnore: true */ name)
  return isAbsolute(name) || name.startsWith('.') || existsSync(folder) ? folder : name
}

/** The library's own default is inside node_modules, which may be read-only or reinstalled. */
export function modelCacheFolder(): string {
  const { MODEL_CACHE_DIR, XDG_CACHE_HOME } = process.env
  const caches = XDG_CACHE_HOME || join(/* turbopackIgnore: true */ homedir(), '.cache')
  return MODEL_CACHE_DIR || join(/* turbopackIgnore: true */ caches, 'flowhost', 'models')
}
