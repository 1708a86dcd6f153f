/** A quiet line of short facts. Those that do not apply are left out. */
export function Facts({ facts }: { facts: (string | false | null | undefined)[] }) {
  return (
    <p className="flex flex-wrap gap-x-3 text-xs text-muted-foreground">
      {facts.map((fact, index) => fact && <bdi key={index}>{fact}</bdi>)}
    </p>
  )
}
