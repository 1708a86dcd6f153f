import { codeOf, FlowhostError, messageOf } from './error.ts'

/** Loads a large package that only some users need, or says how to install it. */
export async function importOptionalPeer<Module>(
  name: string,
  purpose: string,
  install = `npm install ${name}`,
): Promise<Module> {
  try {
    return await import(
      /* turbopackIgnore: true */ /* webpackIgnore: true */ /* @vite-ignore */ name
    )
  } catch (cause) {
    const missing = codeOf(cause)?.endsWith('MODULE_NOT_FOUND') && messageOf(cause).includes(name)
    if (!missing) throw cause
    throw new FlowhostError('missing_package', `${purpose} needs ${name}. Run: ${install}`, {
      cause,
    })
  }
}
