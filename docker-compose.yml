# altspot scaled out. docs/deployment.md says what goes into .env.
name: altspot

x-altspot: &altspot
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment: &environment
    DATABASE_URL: postgres://altspot:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/altspot
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  volumes:
    - data:/data
    - models:/cache
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck: &healthcheck
    test: ["CMD-SHELL", "find /tmp/heartbeat -mmin -2 | grep -q ."]
    interval: 15s
    timeout: 15s
    start_period: 2m
  logging: &logging
    driver: local

services:
  web:
    <<: *altspot
    command: ["web", "--host", "0.0.0.0", "--port", "8000"]
    ports:
      - "${ALTSPOT_PUBLISH:-127.0.0.1:8000}:8000"
    healthcheck:
      <<: *healthcheck
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/health")

  crawl:
    <<: *altspot
    command: ["worker", "crawl"]
    deploy:
      replicas: 2
    shm_size: 1gb
    # With these, Docker's system call filter lets Chromium make the namespaces of its sandbox.
    # A process that is not root, and can gain no privileges, never holds them itself.
    cap_add: [SYS_ADMIN, SYS_CHROOT]

  spot:
    <<: *altspot
    command: ["worker", "spot"]

  spot-gpu:
    <<: *altspot
    profiles: [gpu]
    build:
      context: .
      args: {GPU: "1"}
    command: ["worker", "spot"]
    environment:
      <<: *environment
      ALTSPOT_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  tick:
    <<: *altspot
    command: ["tick"]

  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: altspot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "altspot"]
      interval: 5s
      start_period: 1m
    logging: *logging

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    # It saves nothing: the database holds the work, and the tick sends lost messages again.
    command: ["redis-server", "--save", "", "--requirepass", "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
    logging: *logging

volumes:
  data:
  models:
  postgres:
