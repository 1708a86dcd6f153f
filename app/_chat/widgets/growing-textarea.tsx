import type { ComponentProps } from 'react'
import { submitOnEnter } from './enter-key.ts'

const box = 'col-start-1 row-start-1 max-h-[35dvh] min-w-0 px-4 pt-3.5 pb-1 wrap-anywhere'

/** A hidden copy of the text sets the height, as not every browser has `field-sizing`. */
export function GrowingTextarea(props: ComponentProps<'textarea'> & { value: string }) {
  return (
    <div className="grid">
      <div
        aria-hidden
        data-text={`${props.value} `}
        className={`${box} invisible overflow-hidden whitespace-pre-wrap before:content-[attr(data-text)]`}
      />
      <textarea
        rows={1}
        dir="auto"
        onKeyDown={submitOnEnter}
        className={`${box} resize-none outline-none`}
        {...props}
      />
    </div>
  )
}
