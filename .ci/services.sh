# Installs and starts the real peers of the service tests, on loopback, and exports their
# addresses. Source it; they stop when the shell exits. It expects Debian, as root.

scratch=$(mktemp -d)
chmod 755 "$scratch"

stop_services() {
  jobs -p | xargs --no-run-if-empty kill 2>/dev/null || true
  [[ ! -f $scratch/postgres/postmaster.pid ]] || postgres_tool pg_ctl stop -m immediate >/dev/null
  rm -rf "$scratch"
}
trap stop_services EXIT

install_packages() {
  local missing=()
  command -v chromium-headless-shell >/dev/null || missing+=(chromium-headless-shell fonts-liberation)
  command -v firefox-esr >/dev/null || missing+=(firefox-esr)
  command -v nginx >/dev/null || missing+=(nginx-light)
  compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || missing+=(postgresql)
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
  ((${#missing[@]} > 0)) || return 0
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
}

pip_install() {
  "$scratch/python/bin/pip" install --quiet --no-compile --disable-pip-version-check -r "$1"
}

has_conda_forge() {
  command -v micromamba >/dev/null
}

conda_install() {
  micromamba create --yes --quiet --prefix "$scratch/$1" --channel conda-forge "$2" >/dev/null
}

# This writes only outside the checkout, so it can run beside the tests.
install_peers() {
  python3 -m venv "$scratch/python"
  pip_install .ci/requirements.txt
  "$scratch/python/bin/python" lib/rag/querying/fixtures/export-cross-encoder.py \
    cross-encoder/ms-marco-MiniLM-L6-v2 "$scratch/reranker"
  has_conda_forge || return 0
  conda_install llama 'llama.cpp=*=cpu*'
  pip_install test/llama-cpp/requirements.txt
  "$scratch/python/bin/python" test/llama-cpp/to-gguf.py HuggingFaceTB/SmolLM2-360M-Instruct "$scratch/smollm2.gguf"
}

# The newest Node, and the version of `ai` that needs it.
install_newest() {
  conda_install node nodejs=24
  with_newest npm install --silent --prefix "$scratch/ai" ai@7.1.5 zod@4
  export TEST_NEWEST_NODE=$scratch/node/bin/node
}

with_newest() {
  PATH=$scratch/node/bin:$PATH TEST_AI_SDK=$scratch/ai/node_modules/ai/dist/index.js "$@"
}

# An optional peer, so it is not in the lock file, and npm skips it unless it counts as needed.
install_transformers() {
  npm install --no-save --save-prod --ignore-scripts --no-audit --no-fund @huggingface/transformers@4.3.2
}

postgres_tool() {
  local tools
  tools=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
  (cd "$scratch" && runuser -u postgres -- "$tools/$1" -D "$scratch/postgres" "${@:2}")
}

free_port() {
  python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

start_postgres() {
  local port
  port=$(free_port)
  install -d -o postgres "$scratch/postgres"
  postgres_tool initdb --auth=trust --encoding=UTF8 --no-locale >/dev/null
  postgres_tool pg_ctl start -l "$scratch/postgres/log" -o "-h 127.0.0.1 -p $port -k $scratch/postgres" >/dev/null
  export TEST_DATABASE_URL=postgres://postgres@127.0.0.1:$port/postgres
}

# Runs a Python server that prints its URL, and exports that as the variable $1.
start_peer() {
  "$scratch/python/bin/python" "${@:2}" >"$scratch/$1" 2>"$scratch/$1.log" &
  for _ in {1..600}; do
    [[ -s $scratch/$1 ]] && export "$1=$(head -1 "$scratch/$1")" && return
    sleep 0.2
  done
  cat "$scratch/$1.log" >&2
  return 1
}

start_llama_cpp() {
  has_conda_forge || return 0
  local port model=$scratch/smollm2.gguf
  port=$(free_port)
  # With one thread, since several wait for each other while other tests hold the cores.
  "$scratch/llama/bin/llama-server" --model "$model" --host 127.0.0.1 --port "$port" \
    --ctx-size 4096 --parallel 1 --threads 1 >"$scratch/llama.log" 2>&1 &
  curl --silent --fail --output /dev/null --retry 60 --retry-delay 1 --retry-all-errors "http://127.0.0.1:$port/health"
  export TEST_LLAMA_CPP_URL=http://127.0.0.1:$port/v1
}

# $1 is the folder of shared test data.
start_services() {
  start_postgres
  start_llama_cpp
  start_peer TEST_QDRANT_URL test/qdrant/server.py --openapi "$1/qdrant-openapi.json"
  start_peer TEST_MILVUS_URL test/milvus/server.py
  TEST_NGINX=$(command -v nginx)
  export TEST_NGINX TEST_SHARED_DATA=$1 TEST_LOCAL_MODELS=1 TEST_RERANK_MODEL=$scratch/reranker
}
