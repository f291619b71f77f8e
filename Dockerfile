FROM python:3.12-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system --create-home --uid 10001 phasemark \
    && install --directory --owner phasemark --mode 700 /data

USER phasemark
WORKDIR /data
ENV PHASEMARK_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["phasemark", "serve", "--only", "web", "--host", "0.0.0.0"]
