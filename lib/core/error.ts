const brand = Symbol.for('flowhost.error')

/**
 * A failure with a known cause. Its message says what happened and what to do, holds no secret,
 * and is shown to users as it is. Any other error is masked outside dev mode.
 */
export class FlowhostError extends Error {
  override readonly name: string = 'FlowhostError'
  /** A stable name for the cause, such as `model_not_found`. */
  readonly code: string

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
    Object.defineProperty(this, brand, { value: true })
  }
}

/** Use this instead of `instanceof`, which fails between bundled copies of the package. */
export function isFlowhostError(error: unknown, code?: string): error is FlowhostError {
  if (typeof error !== 'object' || error === null || !(brand in error)) return false
  return code === undefined || ('code' in error && error.code === code)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system or driver error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  if (typeof error !== 'object' || error === null || !('code' in error)) return undefined
  return typeof error.code === 'string' ? error.code : undefined
}
