FROM python:3.11-slim

RUN pip install --no-cache-dir uv
WORKDIR /app
ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1

COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

RUN useradd --create-home dunwell && install -d -o dunwell -m 700 /data
USER dunwell
ENV PATH=/app/.venv/bin:$PATH DUNWELL_HOME=/data
VOLUME /data
EXPOSE 8000
CMD ["dunwell", "serve", "--host", "0.0.0.0"]
