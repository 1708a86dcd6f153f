import type { ComponentProps } from 'react'
import { cn } from '@/lib/utils'
import { field } from './styles.ts'

export function Input({ className, ...props }: ComponentProps<'input'>) {
  return (
    <input
      data-slot="input"
      className={cn(
        field,
        'h-9 w-full min-w-0 text-base file:h-full file:pe-3 file:text-sm file:font-medium md:text-sm',
        className,
      )}
      {...props}
    />
  )
}
