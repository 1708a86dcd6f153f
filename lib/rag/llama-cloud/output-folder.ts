import { isAbsolute, relative, resolve, sep } from 'node:path'
import { FlowhostError } from '../../core/error.ts'
import { globalSlot } from '../../core/global-slot.ts'
import { projectPath } from '../../core/project-folders.ts'

const settings = globalSlot('llama-cloud', () => ({ folder: ['llamacloud'] }))

/** Sets where source files are cached. Only a folder inside `output/` can be served. */
export function configureLlamaCloud({
  outputDir = 'output/llamacloud',
}: { outputDir?: string } = {}): void {
  const path = relative(projectPath('output'), resolve(/* turbopackIgnore: true */ outputDir))
  const folder = path.split(sep).filter(Boolean)
  if (isAbsolute(path) || folder.some((name) => name.startsWith('.'))) {
    throw new FlowhostError(
      'invalid_option',
      `llamaCloud.outputDir must be a folder inside output/ that is not hidden, such as "output/llamacloud". Files in "${outputDir}" cannot be served.`,
    )
  }
  settings.folder = folder
}

/** The cache's path inside `output/`, as segments. */
export function cacheFolder(): readonly string[] {
  return settings.folder
}
