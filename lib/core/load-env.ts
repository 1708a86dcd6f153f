import { config } from 'dotenv'

// Imported first, so that `.env` applies to code that runs while modules load. Variables that are
// already set win.
config({ quiet: true })
