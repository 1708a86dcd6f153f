import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir } from 'node:fs/promises'
import { FlowhostError } from '../../core/error.ts'
import { packageRoot } from '../../core/package-root.ts'
import { readManifest } from '../manifest.ts'

/** Packs the running copy of Flowhost into `folder`, and gives the tarball's name. */
export async function packInto(folder: string): Promise<string> {
  console.error('Packing Flowhost…')
  await mkdir(folder, { recursive: true })
  await npm('pack --loglevel=warn', packageRoot, { npm_config_pack_destination: folder })
  const { name, version } = readManifest(packageRoot)
  return `${name}-${version}.tgz`
}

export async function install(folder: string): Promise<void> {
  console.error('Installing dependencies…')
  await npm('install --prefer-offline --no-audit --no-fund', folder)
}

/** Windows runs npm only through a shell, so no path may be part of `command`. */
async function npm(command: string, cwd: string, env?: Record<string, string>): Promise<void> {
  const child = spawn(`npm ${command}`, {
    cwd,
    env: { ...process.env, ...env },
    shell: true,
    stdio: ['ignore', process.stderr, process.stderr],
  })
  const [status] = await once(child, 'close')
  if (status === 0) return
  throw new FlowhostError('npm_failed', `"npm ${command}" failed in ${cwd}. Its output says why.`)
}
