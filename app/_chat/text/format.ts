import { currentLocale, t } from './text.ts'

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString(currentLocale(), options)
}

/** A moment, in the browser's time zone. */
export function formatTime(time: number | string): string {
  return new Date(time).toLocaleString(currentLocale(), { dateStyle: 'medium', timeStyle: 'short' })
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return t('{size} B', { size: bytes })
  if (bytes < 1024 ** 2) return t('{size} KB', { size: Math.round(bytes / 1024) })
  return t('{size} MB', { size: Number((bytes / 1024 ** 2).toFixed(1)) })
}
