# A managed hub with PostgreSQL. docs/containers.md says how to run it.
services:
  hub:
    build: .
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    environment:
      SOMA_TOKEN: ${SOMA_TOKEN:?choose the operator's token}
      SOMA_DATABASE: postgresql://soma@database:5432/soma
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    # Only this machine can connect, since tokens would cross a network in clear.
    ports:
      - 127.0.0.1:8765:8765
      - 127.0.0.1:8766:8766
    volumes:
      - home:/var/lib/soma
    cap_drop: [ALL]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: soma
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    # Over TCP, since the server that sets up a new database listens only on its socket.
    healthcheck:
      test: pg_isready --host=127.0.0.1 --port=5432 --username=soma
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data

volumes:
  home:
  database:
