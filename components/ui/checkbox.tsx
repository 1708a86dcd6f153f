'use client'

import { Check, Minus } from 'lucide-react'
import { Checkbox as Primitive } from 'radix-ui'
import type { ComponentProps } from 'react'
import { cn } from '@/lib/utils'

export function Checkbox({ className, ...props }: ComponentProps<typeof Primitive.Root>) {
  return (
    <Primitive.Root
      data-slot="checkbox"
      className={cn(
        'peer group/checkbox size-4 shrink-0 cursor-pointer rounded-[4px] border border-muted-foreground text-primary-foreground not-data-[state=unchecked]:border-primary not-data-[state=unchecked]:bg-primary focus-visible:outline-2 focus-visible:outline-offset-2 focus-visible:outline-ring disabled:cursor-not-allowed disabled:opacity-50',
        className,
      )}
      {...props}
    >
      <Primitive.Indicator className="grid place-content-center">
        <Check className="size-3.5 group-data-[state=indeterminate]/checkbox:hidden" />
        <Minus className="size-3.5 group-data-[state=checked]/checkbox:hidden" />
      </Primitive.Indicator>
    </Primitive.Root>
  )
}
