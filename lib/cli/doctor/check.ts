import { isFlowhostError, messageOf } from '../../core/error.ts'
import { withoutSecrets } from '../../core/log.ts'
import { inScope } from '../../core/scope.ts'
import { withDeadline } from '../../core/with-deadline.ts'

export interface Finding {
  status: 'ok' | 'warn' | 'skip' | 'fail'
  /** For a warning or a failure: what is wrong, and then how to fix it. */
  message: string
  /** Names the cause of a failure. */
  code?: string
}

export interface Check extends Finding {
  name: string
}

/** Never rejects. `advice` is for a failure that brings none of its own, such as silence. */
export type CheckRunner = (
  subject: { name: string; advice: string },
  examine: () => Promise<Finding>,
) => Promise<Check>

export const ok = (message: string): Finding => ({ status: 'ok', message })
export const warn = (message: string): Finding => ({ status: 'warn', message })
export const skip = (message: string): Finding => ({ status: 'skip', message })

export function checkRunner(seconds: number): CheckRunner {
  return async ({ name, advice }, examine) => {
    const controller = new AbortController()
    const finding = await withDeadline(controller, seconds * 1000, (signal) =>
      inScope({ signal }, examine),
    ).catch((error: unknown): Finding => {
      if (controller.signal.aborted) {
        const message = `There was no answer in ${seconds} s. ${advice} If it is only slow, raise --timeout.`
        return { status: 'fail', code: 'timeout', message }
      }
      if (isFlowhostError(error))
        return { status: 'fail', code: error.code, message: error.message }
      const message = `${messageOf(error).replace(/\.$/, '')}. ${advice}`
      return { status: 'fail', code: 'unexpected', message }
    })
    return { name, ...finding, message: withoutSecrets(finding.message) }
  }
}
