import { FlowhostError } from '../../core/error.ts'
import { type Check, type CheckRunner, ok } from './check.ts'

const oldest = '20.9'
const advice = `Install Node ${oldest} or later.`

export function checkNode(run: CheckRunner, version = process.versions.node): Promise<Check> {
  return run({ name: 'node', advice }, async () => {
    if (version.localeCompare(oldest, 'en', { numeric: true }) >= 0) return ok(`Node ${version}.`)
    throw new FlowhostError('node_too_old', `Node ${version} is too old. ${advice}`)
  })
}
