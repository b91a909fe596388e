FROM python:3.11-slim

COPY . /src
RUN pip install --no-cache-dir "/src[local,mem0,postgres,server]" \
    && rm -r /src \
    && useradd --create-home guard \
    && install -d -o guard /data

USER guard
WORKDIR /data
VOLUME /data
# The server refuses to start on this address without MECLEAR_TOKEN.
ENV MECLEAR_HOME=/data MECLEAR_MODELS=/data/models MECLEAR_HOST=0.0.0.0
EXPOSE 8765

HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8765/health')"]
ENTRYPOINT ["meclear-guard"]
CMD ["serve"]
