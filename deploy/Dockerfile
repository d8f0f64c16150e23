# Build from the repository's root: docker build -f deploy/Dockerfile -t landlord-war .
FROM python:3.11-slim AS build
WORKDIR /source
COPY LICENSE README.md constraints.txt pyproject.toml ./
COPY protos protos
COPY service service
COPY clients/landlord_clients clients/landlord_clients
RUN python -m venv /opt/landlord \
    && /opt/landlord/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home landlord && install -d -o landlord -m 700 /data
COPY --from=build /opt/landlord /opt/landlord
ENV PATH=/opt/landlord/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/tmp/numba \
    XDG_DATA_HOME=/data \
    LANDLORD_HOST=0.0.0.0 \
    LANDLORD_HTTP_PORT=8080
USER 10001
EXPOSE 50051 8080
ENTRYPOINT ["landlord"]
CMD ["serve"]
