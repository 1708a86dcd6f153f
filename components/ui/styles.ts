/** Classes that several primitives share. */

export const field =
  'border-input placeholder:text-muted-foreground focus-visible:border-ring focus-visible:ring-ring/30 aria-invalid:border-destructive rounded-lg border bg-transparent px-3 outline-hidden transition-colors focus-visible:ring-2 disabled:cursor-not-allowed disabled:opacity-50'

export const floatingPanel =
  'border-border bg-popover text-popover-foreground z-50 rounded-xl border shadow-lg outline-hidden duration-100 motion-safe:transition-[scale] starting:scale-95'

export const menuItem =
  "data-highlighted:bg-accent data-highlighted:text-accent-foreground relative flex cursor-default items-center gap-2 rounded-lg px-2 py-1.5 text-sm outline-hidden select-none data-disabled:pointer-events-none data-disabled:opacity-50 [&_svg]:shrink-0 [&_svg:not([class*='size-'])]:size-4"
