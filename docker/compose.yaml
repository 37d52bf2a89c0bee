x-pitchleague: &pitchleague
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  environment:
    PITCHLEAGUE_URL: ${PITCHLEAGUE_URL:?Set it in docker/.env}
    PITCHLEAGUE_SIGNUP: ${PITCHLEAGUE_SIGNUP:-invitation}
    DATABASE_URL: postgres://pitch@postgres:5432/pitchleague
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    REDIS_URL: redis://redis:6379/0
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    EMAIL_DAILY_LIMIT: ${EMAIL_DAILY_LIMIT:-}
  volumes:
    - data:/data # Holds the secret key.
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

# A heartbeat is sent by beat and recorded by the worker, so a fresh one vouches for both.
x-heartbeat: &heartbeat
  test: ["CMD", "python", "/opt/healthy.py", "web:8000", "worker"]
  start_period: 60s

services:
  migrate:
    <<: *pitchleague
    command: ["pitchleague", "migrate", "--no-input"]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *pitchleague
    command: ["pitchleague", "serve", "--host", "0.0.0.0", "--port", "8000", "--workers", "2"]
    healthcheck:
      test: ["CMD", "python", "/opt/healthy.py", "127.0.0.1:8000", "database"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *pitchleague
    command: ["celery", "--app", "pitchleague", "worker", "--concurrency", "2"]
    healthcheck: *heartbeat

  beat:
    <<: *pitchleague
    command: ["celery", "--app", "pitchleague", "beat"]
    healthcheck: *heartbeat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: pitch
      POSTGRES_DB: pitchleague
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in docker/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first-run server listens only on its socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "pitch"]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in the queue needs keeping: the sweep finds whatever is behind.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]

  caddy:
    image: caddy:2
    # Caddy reads a trailing slash as "serve only the home page", so drop it.
    command:
      - sh
      - -c
      - PITCHLEAGUE_URL=$${PITCHLEAGUE_URL%/} exec caddy run
    working_dir: /etc/caddy
    restart: unless-stopped
    environment:
      PITCHLEAGUE_URL: ${PITCHLEAGUE_URL:?Set it in docker/.env}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy

volumes:
  certificates:
  data:
  postgres:
