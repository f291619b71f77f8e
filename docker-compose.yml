# Phasemark for a team. docs/operation.md says how to start it and put it behind TLS.
name: phasemark

x-phasemark: &phasemark
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://phasemark@postgres/phasemark
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in a file named .env}
    REDIS_URL: redis://redis:6379/0
    PHASEMARK_URL: ${PHASEMARK_URL:-}
  volumes:
    - data:/data # the secret key, and the audit chains' heads
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  web:
    <<: *phasemark
    command: phasemark serve --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s
      start_period: 60s

  worker:
    <<: *phasemark
    command: phasemark serve --only worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: phasemark
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --data-checksums --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, phasemark]
      interval: 5s
      retries: 20

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, ""] # PostgreSQL holds the jobs, so there is nothing to keep
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
