import { useEffect, useEffectEvent, useState } from 'react'

const intervalMs = 600

/** While `active`, follows `value` once per interval, for views that cost too much per delta. */
export function useThrottled<T>(value: T, active: boolean): T {
  const [sample, setSample] = useState({ value, active })
  const takeSample = useEffectEvent(() => {
    setSample((last) => (last.value === value ? last : { value, active }))
  })
  if (sample.active !== active) setSample({ value, active })

  useEffect(() => {
    if (!active) return
    const timer = setInterval(() => takeSample(), intervalMs)
    return () => clearInterval(timer)
  }, [active])

  return active ? sample.value : value
}
