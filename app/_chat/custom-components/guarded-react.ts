import * as React from 'react'
import * as jsxRuntime from 'react/jsx-runtime'

type Callback = (...args: unknown[]) => unknown

const asyncEffect =
  'An effect returned a promise. Call the async function inside the effect, and return nothing.'

/**
 * React for one file's components. What they run as they leave the page is caught here, because
 * their error boundary leaves with them, and the next one up holds the whole app.
 */
export function guardedReact(report: (error: unknown) => void) {
  function attempt(cleanUp: () => unknown): void {
    try {
      cleanUp()
    } catch (error) {
      report(error)
    }
  }

  const withSafeCleanup =
    (setUp: Callback): Callback =>
    (...args) => {
      const cleanUp = setUp(...args)
      if (cleanUp instanceof Promise) report(new Error(asyncEffect))
      return typeof cleanUp === 'function' ? () => attempt(() => cleanUp()) : undefined
    }

  const effectHook = (useHook: typeof React.useEffect) => (effect: Callback, deps?: unknown[]) =>
    useHook(withSafeCleanup(effect) as React.EffectCallback, deps)

  // A new function on each render would make React subscribe, or attach the ref, again.
  const safeSubscribe = cached(withSafeCleanup)
  const safeRef = cached((ref) => {
    const attach = withSafeCleanup(ref)
    return (value) => (value === null ? attempt(() => ref(null)) : attach(value))
  })

  const guardedClasses = new WeakSet<object>()
  function guardClass({ prototype }: { prototype?: React.Component }): void {
    const unmount = prototype?.componentWillUnmount
    if (!unmount || guardedClasses.has(prototype)) return
    guardedClasses.add(prototype)
    prototype.componentWillUnmount = function () {
      attempt(() => unmount.call(this))
    }
  }

  const elementMaker =
    (make: (...args: never[]) => unknown) =>
    (type: unknown, props: { ref?: unknown } | null, ...rest: unknown[]) => {
      if (typeof type === 'function') guardClass(type)
      const ref = props?.ref
      const safe = typeof ref === 'function' ? { ...props, ref: safeRef(ref as Callback) } : props
      return (make as Callback)(type, safe, ...rest)
    }

  return {
    react: {
      ...React,
      createElement: elementMaker(React.createElement),
      useEffect: effectHook(React.useEffect),
      useLayoutEffect: effectHook(React.useLayoutEffect),
      useInsertionEffect: effectHook(React.useInsertionEffect),
      useSyncExternalStore: (subscribe: Callback, ...rest: unknown[]) =>
        (React.useSyncExternalStore as Callback)(safeSubscribe(subscribe), ...rest),
    },
    'react/jsx-runtime': {
      ...jsxRuntime,
      jsx: elementMaker(jsxRuntime.jsx),
      jsxs: elementMaker(jsxRuntime.jsxs),
    },
  }
}

function cached(wrap: (callback: Callback) => Callback): (callback: Callback) => Callback {
  const wrapped = new WeakMap<Callback, Callback>()
  return (callback) => {
    if (!wrapped.has(callback)) wrapped.set(callback, wrap(callback))
    return wrapped.get(callback)!
  }
}
