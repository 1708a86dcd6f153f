// Preloaded into every server, so that each is measured in the same way.
export interface Usage {
  cpuMs: number
  rssMb: number
  peakRssMb: number
  heapMb: number
}

process.on('disconnect', () => process.exit())
process.on('message', (message) => {
  if (message === 'collect') globalThis.gc?.()
  const { user, system } = process.cpuUsage()
  const { rss, heapUsed } = process.memoryUsage()
  const usage: Usage = {
    cpuMs: (user + system) / 1000,
    rssMb: rss / 2 ** 20,
    peakRssMb: process.resourceUsage().maxRSS / 1024,
    heapMb: heapUsed / 2 ** 20,
  }
  process.send?.(usage)
})
