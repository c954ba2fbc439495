# A managed hub. docs/containers.md says how to run it.
FROM python:3.13-slim AS build
WORKDIR /src
COPY pyproject.toml setup.py MANIFEST.in constraints.txt README.md LICENSE ./
COPY gen/python gen/python
COPY soma soma
COPY soma_client soma_client
COPY soma_server soma_server
ARG EXTRAS=postgres,otel,a2a
RUN python -m venv /opt/soma
RUN /opt/soma/bin/pip install --quiet --constraint constraints.txt ".[$EXTRAS]"

FROM python:3.13-slim
COPY --from=build /opt/soma /opt/soma
RUN install --directory --owner 10001 --group 10001 --mode 700 /var/lib/soma
RUN useradd --uid 10001 --no-create-home --home-dir /var/lib/soma soma
USER 10001:10001
ENV PATH=/opt/soma/bin:$PATH
ENV SOMA_HOME=/var/lib/soma/home
ENV SOMA_MANAGED=1
VOLUME /var/lib/soma
EXPOSE 8765 8766
HEALTHCHECK --start-period=30s CMD SOMA_URL=http://127.0.0.1:8765 soma stats
CMD ["soma", "serve", "--host=0.0.0.0", "--port=8765", "--grpc-port=8766"]
