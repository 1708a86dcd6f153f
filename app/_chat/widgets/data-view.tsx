import { plural } from '../text/text.ts'

const maxLength = 20_000

/** Any value as text: a string as it is, and the rest as JSON. */
export function DataView({ label, value }: { label?: string; value: unknown }) {
  const text = typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '')
  const hidden = text.length - maxLength
  return (
    <div className="min-w-0 rounded-xl border bg-sidebar text-xs">
      {label && <p className="px-3.5 pt-2.5 font-medium text-muted-foreground">{label}</p>}
      <pre
        dir="ltr"
        tabIndex={0}
        className="max-h-64 overflow-auto rounded-xl px-3.5 py-2.5 leading-5 wrap-anywhere whitespace-pre-wrap -outline-offset-2"
      >
        {hidden > 0
          ? `${text.slice(0, maxLength)}\n… ${plural(hidden, '{count} more character', '{count} more characters')}`
          : text}
      </pre>
    </div>
  )
}
