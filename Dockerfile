# The app in this repository: index.ts, with its workflows, components and data/.
FROM node:22-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build -- --app \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -rf .next/cache

FROM node:22-slim
WORKDIR /app
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000
COPY --from=build /app .
RUN mkdir -p data output storage && chown node:node output storage
USER node
VOLUME ["/app/output", "/app/storage"]
EXPOSE 3000
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# Not `npm start`: that would install and build, and Node must get the signal to stop.
CMD ["node", "--import", "tsx", "index.ts"]
