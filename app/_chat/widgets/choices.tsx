import type { ReactNode } from 'react'

interface ChoicesProps<Value> {
  label: string
  options: { value: Value; label: ReactNode }[]
  value: Value
  onChange(value: Value): void
}

/** A row of buttons, one of which is pressed. */
export function Choices<Value>({ label, options, value, onChange }: ChoicesProps<Value>) {
  return (
    <div role="group" aria-label={label} className="flex flex-wrap rounded-lg bg-muted p-0.5">
      {options.map((option, index) => (
        <button
          key={index}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="flex h-8 grow items-center justify-center gap-1.5 rounded-md px-2 text-sm font-medium whitespace-nowrap text-muted-foreground -outline-offset-2 hover:text-foreground aria-pressed:bg-background aria-pressed:text-foreground aria-pressed:shadow-xs sm:px-3"
        >
          {option.label}
        </button>
      ))}
    </div>
  )
}
