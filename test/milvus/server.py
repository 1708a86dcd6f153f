"""Serves an empty Milvus Lite on a loopback port, and prints its URL once it listens.

    python server.py [--port 0]
"""

import argparse
import signal
import sys
import tempfile

from milvus_lite.adapter.grpc.server import start_server_in_thread


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with tempfile.TemporaryDirectory(prefix="milvus-lite-") as folder:
        server, database, port = start_server_in_thread(folder, "127.0.0.1", options.port)
        print(f"http://127.0.0.1:{port}", flush=True)
        try:
            server.wait_for_termination()
        finally:
            server.stop(grace=1).wait()
            database.close()


if __name__ == "__main__":
    main()
