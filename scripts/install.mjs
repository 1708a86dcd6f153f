// Installs the dependencies unless they are up to date. It is JavaScript because it runs first.
import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

const installed = modified('node_modules/typescript') && modified('node_modules/.package-lock.json')
// npm writes its own copy of the lock file a moment before the project's.
if (installed + 10_000 < modified('package-lock.json')) {
  console.log('Installing dependencies…')
  const command = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error'
  process.exitCode = spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1
}
