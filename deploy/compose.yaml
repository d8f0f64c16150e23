# docker compose -f deploy/compose.yaml up --build
name: landlord

x-locked-down: &locked-down
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-landlord: &landlord
  <<: *locked-down
  build:
    context: ..
    dockerfile: deploy/Dockerfile

x-engine: &engine
  <<: *landlord
  command: [serve]
  environment:
    LANDLORD_REDIS: redis://redis:6379
    LANDLORD_METRICS_PORT: "9464"
    LANDLORD_BOT_SERVICE: bots:50052
    LANDLORD_TRUSTED_PROXIES: 172.29.54.10
    # Taken from the environment in which Compose runs, if it is set there.
    LANDLORD_ADMIN_KEY:
  depends_on:
    redis: {condition: service_healthy}
    bots: {condition: service_started}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8080/healthz")
    interval: 5s
    start_period: 30s
  stop_grace_period: 20s
  ulimits: {nofile: 65536}

services:
  redis:
    <<: *locked-down
    image: redis:8
    user: redis
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory
      - 1gb
      - --maxmemory-policy
      - noeviction
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 60s
    volumes: ["redis:/data"]
    networks: [private]

  bots:
    <<: *landlord
    command: [bot-service, --host, 0.0.0.0, --port, "50052"]
    networks: [private]

  # nginx resolves each name only once, so each engine has a fixed address that survives a restart.
  engine-1:
    <<: *engine
    networks:
      private:
      edge: {ipv4_address: 172.29.54.11}

  engine-2:
    <<: *engine
    networks:
      private:
      edge: {ipv4_address: 172.29.54.12}

  proxy:
    <<: *locked-down
    image: nginxinc/nginx-unprivileged:stable-alpine
    depends_on:
      engine-1: {condition: service_healthy}
      engine-2: {condition: service_healthy}
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    ports:
      - ${PUBLISH_ON:-127.0.0.1}:50051:50051
      - ${PUBLISH_ON:-127.0.0.1}:8080:8080
    ulimits: {nofile: 65536}
    networks:
      edge: {ipv4_address: 172.29.54.10}

  prometheus:
    <<: *locked-down
    image: prom/prometheus:v3.5.0
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]
    networks: [edge]

networks:
  # Redis and the bot service have no password: only the engines can reach them.
  private:
    internal: true
  edge:
    ipam:
      config:
        - subnet: 172.29.54.0/24
          ip_range: 172.29.54.128/25

volumes:
  redis:
  prometheus:
