import { type ClassValue, clsx } from 'clsx'
import { twMerge } from 'tailwind-merge'

/** Joins class names, the later Tailwind class winning. shadcn components import it from here. */
export function cn(...classes: ClassValue[]): string {
  return twMerge(clsx(classes))
}
