global:
  scrape_interval: 15s

scrape_configs:
  - job_name: landlord
    static_configs:
      - targets: ["engine-1:8080", "engine-2:8080"]
