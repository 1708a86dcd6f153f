# Qdrant and PostgreSQL for an app on this machine. Run `docker compose up -d`, and put in .env:
#
#   QDRANT_URL=http://127.0.0.1:6333
#   DATABASE_URL=postgres://flowhost:flowhost@127.0.0.1:5432/flowhost
#
# The ports are open on loopback only. Before opening them further, give Qdrant an API key and set
# POSTGRES_PASSWORD.
services:
  qdrant:
    image: qdrant/qdrant:v1.16.3
    restart: unless-stopped
    ports:
      - 127.0.0.1:6333:6333
    environment:
      QDRANT__TELEMETRY_DISABLED: 'true'
    volumes:
      - qdrant:/qdrant/storage

  postgres:
    image: postgres:17
    restart: unless-stopped
    ports:
      - 127.0.0.1:5432:5432
    environment:
      POSTGRES_USER: flowhost
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-flowhost}
      POSTGRES_DB: flowhost
    healthcheck:
      test: [CMD, pg_isready, --username, flowhost]
      interval: 5s
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  qdrant:
  postgres:
