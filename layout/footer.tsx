/** Shown under the message box. */
export default function Footer() {
  return (
    <p className="text-center text-xs text-muted-foreground">
      Answers can be wrong. Check the sources for anything that matters.
    </p>
  )
}
