# One image for every service. With --build-arg GPU=1 it also has torch, which brings CUDA along.
FROM python:3.12-slim-bookworm

# Tesseract reads the scripts that the networks cannot, as in "tesseract-ocr-heb tesseract-ocr-ben".
ARG TESSERACT_PACKS=""
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        chromium fonts-noto-cjk fonts-noto-core tesseract-ocr tesseract-ocr-eng $TESSERACT_PACKS \
    && rm -rf /var/lib/apt/lists/*

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /app
COPY requirements/ requirements/
RUN pip install --no-deps -r requirements/base.txt -r requirements/s3.txt
ARG GPU=""
RUN [ -z "$GPU" ] || pip install -c requirements/base.txt -r requirements/gpu.txt

COPY . .
RUN pip install --no-deps --editable . \
    && python -m compileall -q auditor crawler spotting \
    && useradd --uid 10001 --create-home altspot \
    && install -d -o altspot -g altspot -m 0700 /data /cache

USER altspot
ENV ALTSPOT_HOME=/data HF_HOME=/cache ALTSPOT_HEARTBEAT_FILE=/tmp/heartbeat PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["altspot"]
CMD ["serve", "--host", "0.0.0.0"]
