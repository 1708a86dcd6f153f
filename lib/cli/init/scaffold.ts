import { existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { FlowhostError } from '../../core/error.ts'
import { packageRoot } from '../../core/package-root.ts'
import { isFile } from '../entry-file.ts'
import { type Manifest, ownVersions, packageNameFrom } from '../manifest.ts'
import { type Files, listFolder, packageFiles, templateFiles } from '../template.ts'

/** The project cannot run on someone else's files of these names. */
const essential = ['index.ts', 'src/app/workflow.ts']

/** The files that a new project in `folder` lacks. */
export function scaffoldFiles(folder: string): Files {
  if (isFile(folder)) throw new FlowhostError('not_a_folder', `${folder} is a file. Name a folder.`)
  const taken = essential.find((path) => existsSync(join(folder, path)))
  if (taken) {
    const message = `${join(folder, taken)} already exists. Nothing was changed. Name another folder.`
    throw new FlowhostError('project_exists', message)
  }
  const data = join(folder, 'data')
  const hasDocuments = existsSync(data) && readdirSync(data).length > 0
  const samples = [
    '.env.example',
    ...listFolder(packageRoot, 'layout'),
    ...(hasDocuments ? [] : listFolder(packageRoot, 'data')),
  ]
  const files = [...packageFiles(samples), ...readyComponents(), ...templateFiles('project')]
  return new Map(files.filter(([path]) => !existsSync(join(folder, path))))
}

/** They draw the parts of the ready workflows. */
function readyComponents(): Files {
  const paths = listFolder(packageRoot, 'components').filter((path) => !path.includes('/ui/'))
  return packageFiles(paths)
}

/** `existing` with what it lacks. `flowhost` is where npm gets this package. */
export function scaffoldManifest(folder: string, existing: Manifest, flowhost: string): Manifest {
  const declared = { ...existing.dependencies, ...existing.devDependencies }
  const missing = (versions: Record<string, string>) =>
    Object.fromEntries(Object.entries(versions).filter(([name]) => !(name in declared)))
  const isNew = Object.keys(existing).length === 0
  return {
    ...(isNew && { name: packageNameFrom(basename(folder)), private: true, type: 'module' }),
    ...existing,
    scripts: {
      start: 'tsx index.ts',
      dev: 'tsx index.ts --dev',
      typecheck: 'tsc',
      eject: 'flowhost eject',
      ...existing.scripts,
    },
    dependencies: {
      ...existing.dependencies,
      ...missing({ flowhost, ...ownVersions(['tsx', 'zod']) }),
    },
    devDependencies: {
      ...existing.devDependencies,
      ...missing(ownVersions(['typescript', '@types/node', '@types/react', '@types/react-dom'])),
    },
  }
}
