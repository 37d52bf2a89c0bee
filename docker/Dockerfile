FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/pitchleague \
 && /opt/pitchleague/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
# DejaVu gives the PDFs their suit symbols, and names in Greek and Cyrillic.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends fonts-dejavu-core \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /data --create-home pitchleague
COPY --from=build /opt/pitchleague /opt/pitchleague
COPY docker/healthy.py /opt/healthy.py
ENV PATH=/opt/pitchleague/bin:$PATH PITCHLEAGUE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["pitchleague", "serve", "--host", "0.0.0.0"]
