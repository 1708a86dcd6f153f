import { logger } from '../core/log.ts'
import { currentScope, type Scope } from '../core/scope.ts'

/** Tells the user of the current chat. A script has no chat, so there it is logged. */
export function notify(text: string, { onModelNews }: Scope = currentScope()): void {
  if (onModelNews) onModelNews({ kind: 'notice', text })
  else logger().warn(text)
}
