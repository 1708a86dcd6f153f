import { FlowhostError } from '../../core/error.ts'

export function damaged(reason: string, cause?: unknown): FlowhostError {
  return new FlowhostError('invalid_snapshot', `The snapshot is not valid: ${reason}.`, { cause })
}

export function changed(reason: string, advice?: string, cause?: unknown): FlowhostError {
  const message = `The workflow has changed since this run was saved: ${reason}. Start a new run.`
  return new FlowhostError('workflow_changed', advice ? `${message} ${advice}` : message, { cause })
}
