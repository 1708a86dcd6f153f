import { type ComponentType, lazy } from 'react'

/** A part of the page could not be downloaded. */
export class LoadFailure extends Error {}

/** Long enough for React to show the failure. Any sooner, and it would only ask again. */
const forgetAfterMs = 250

/** React's `lazy`, except that a failed download is tried again. Put a `Deferred` around it. */
export function lazyPart<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  const attempt = (): Promise<{ default: ComponentType<Props> }> =>
    load().catch((cause: unknown) => {
      setTimeout(() => (Part = lazy(attempt)), forgetAfterMs)
      throw new LoadFailure('A part of the page could not be loaded.', { cause })
    })
  let Part: ComponentType<Props> = lazy(attempt)
  return function LazyPart(props) {
    return <Part {...props} />
  }
}
