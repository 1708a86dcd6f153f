import type { ComponentProps } from 'react'
import { cn } from '@/lib/utils'
import { field } from './styles.ts'

export function Textarea({ className, ...props }: ComponentProps<'textarea'>) {
  return (
    <textarea
      data-slot="textarea"
      className={cn(
        field,
        'field-sizing-content min-h-16 w-full py-2 text-base md:text-sm',
        className,
      )}
      {...props}
    />
  )
}
