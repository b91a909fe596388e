# MECLEAR_TOKEN=$(openssl rand -hex 24) POSTGRES_PASSWORD=$(openssl rand -hex 24) docker compose up
# Keep both values, as in a .env file: the database keeps its first password.

x-guard: &guard
  build: .
  restart: unless-stopped
  environment:
    MECLEAR_TOKEN: ${MECLEAR_TOKEN:?Set it to a secret of at least 16 characters}
    MECLEAR_LEDGER: &database postgresql://guard:${POSTGRES_PASSWORD}@postgres/guard
    MECLEAR_MEMORY: *database
    MECLEAR_MODEL: ${MECLEAR_MODEL:-local}
    MECLEAR_ALLOWED_HOSTS: ${MECLEAR_ALLOWED_HOSTS:-server}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - guard:/data

services:
  server:
    <<: *guard
    ports:
      - 127.0.0.1:8765:8765
    depends_on:
      postgres:
        condition: service_healthy

  worker:
    <<: *guard
    command: worker
    healthcheck:
      disable: true
    # After the server, which sets the store up.
    depends_on:
      server:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_USER: guard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username guard
      interval: 3s
      retries: 20

volumes:
  guard:
  postgres:
