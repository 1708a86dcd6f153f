type Area = 'localStorage' | 'sessionStorage'

/** Storage may be blocked or full. The page then simply forgets. */
export function recall(area: Area, key: string): string | undefined {
  try {
    return window[area].getItem(`flowhost.${key}`) ?? undefined
  } catch {
    return undefined
  }
}

/** An empty value is forgotten. */
export function remember(area: Area, key: string, value: string): void {
  try {
    if (value === '') window[area].removeItem(`flowhost.${key}`)
    else window[area].setItem(`flowhost.${key}`, value)
  } catch {
    // See `recall`.
  }
}

export function forgetAll(area: Area, keyPrefix = ''): void {
  try {
    for (const key of Object.keys(window[area])) {
      if (key.startsWith(`flowhost.${keyPrefix}`)) window[area].removeItem(key)
    }
  } catch {
    // Where storage is blocked, nothing was kept.
  }
}
